#include "sim/partition/partition.h"
#include "sim/query/region_lookup.h"

#include <algorithm>
#include <map>
#include <utility>

namespace myriad {
namespace {

// A list for each other partition. Each is sent its own even if that is empty, since it waits for it.
class ListsByRecipient {
 public:
  ListsByRecipient(const Simulation& world, std::span<const PartitionId> recipients) : tick_(world.tick()) {
    for (const PartitionId recipient : recipients) lists_.try_emplace(recipient, world.game(), tick_);
  }

  WorldPartWriter& to(PartitionId recipient) { return lists_.at(recipient); }
  void send(PartitionTransport& transport, PartitionTopic topic) {
    for (auto& [recipient, list] : lists_) {
      list.end();
      transport.send(recipient, topic, tick_, list.bits.take());
    }
  }

 private:
  Tick tick_;
  std::map<PartitionId, WorldPartWriter> lists_;
};

}  // namespace

Partition::Partition(Simulation& world, PartitionId self, PartitionMap map, PartitionTransport& transport)
    : world_(world), self_(self), map_(std::move(map)), others_(map_.partitions), transport_(transport) {
  std::erase(others_, self_);
}

void Partition::begin_tick(std::vector<Input> inputs) {
  const Tick previous = world_.tick();
  world_.begin_tick(std::move(inputs));
  const PartitionId arbiter = map_.partitions.front();
  if (arbiter == self_) {
    arbiter_survey_.emplace(world_, previous, self_, map_, transport_);
  } else {
    expected_.push_back({arbiter, PartitionTopic::arbitration, world_.tick()});
  }
}

bool Partition::arbitrate() {
  answer_queries();
  if (!arbiter_survey_) return receive_expected();
  const std::optional<Arbitration> decided = arbiter_survey_->try_to_arbitrate(world_.far_messages_landed());
  if (!decided) return false;
  WorldPartWriter out(world_.game(), world_.tick());
  out.arbitration(*decided);
  std::string bytes = out.bits.take();
  transport_.broadcast(PartitionTopic::arbitration, world_.tick(), bytes);
  // It uses the decoded form too, which does not point into the survey.
  apply(PartitionTopic::arbitration, world_.tick(), std::move(bytes));
  arbiter_survey_.reset();
  return true;
}

void Partition::step_interior() {
  queryable_tick_.reset();
  world_.step_interior(std::exchange(arbitration_, {}));
  for (const PartitionId other : others_) expected_.push_back({other, PartitionTopic::borders, world_.tick() - 1});
}

bool Partition::step_border() {
  if (!receive_expected()) return false;
  world_.step_border();
  send_output();
  expect_from_others(PartitionTopic::far_messages);
  expect_from_others(PartitionTopic::crossings);
  return true;
}

void Partition::send_output() {
  const StepOutput& produced = world_.produced();
  WorldPartWriter far_messages(world_.game(), world_.tick());
  far_messages.far_messages(produced.far_messages);
  transport_.broadcast(PartitionTopic::far_messages, world_.tick(), far_messages.bits.take());

  ListsByRecipient crossings(world_, others_);
  crossings_sent_ = 0;
  for (const BorderCrossing& crossing : produced.crossings) {
    const PartitionId owner = map_.owner_of_region(crossing.home(world_.game()));
    if (owner == self_) continue;
    crossings.to(owner).add_crossing(crossing);
    ++crossings_sent_;
  }
  crossings.send(transport_, PartitionTopic::crossings);
}

bool Partition::commit() {
  if (!receive_expected()) return false;
  world_.commit();
  return true;
}

std::vector<const RegionState*> Partition::send_borders(BorderUpdate update) {
  queryable_tick_ = world_.tick();
  const std::span<const RegionState* const> changed = world_.changed_regions();
  std::vector<const RegionState*> regions =
      update == BorderUpdate::always ? regions_in(Survey(world_)) : std::vector(changed.begin(), changed.end());
  if (others_.empty()) return regions;
  ListsByRecipient borders(world_, others_);
  for (const RegionState* region : regions) {
    for (const PartitionId reader : readers_of(*region)) {
      const auto reader_steps = [&](const RegionKey& key) { return map_.owner_of_region(key) == reader; };
      write_border_copy(borders.to(reader), world_.game(), *region, reader_steps, update);
    }
  }
  borders.send(transport_, PartitionTopic::borders);
  return regions;
}

std::vector<PartitionId> Partition::readers_of(const RegionState& region) const {
  std::vector<PartitionId> readers;
  if (region.key.is_hold()) return readers;
  for (size_t side = 0; side < region.neighbours().size(); ++side) {
    if (const RegionState* beside = region.around[side]; beside != nullptr && beside->owned) continue;
    const PartitionId owner = map_.owner_of_region(region.key.beside(side));
    if (owner != self_ && std::ranges::count(readers, owner) == 0) readers.push_back(owner);
  }
  return readers;
}

void Partition::answer_queries() {
  if (!queryable_tick_) return;
  const Tick tick = *queryable_tick_;
  for (const PartitionId other : others_) {
    std::optional<std::string> bytes = transport_.receive(other, PartitionTopic::query, tick);
    if (!bytes) continue;
    WorldPartReader in(world_.game(), tick, std::move(*bytes));
    const RemoteQuery query = in.query();
    if (!in.bits.finish()) transport_.report_damage(in.bits.error());
    transport_.send(other, PartitionTopic::reply, tick, reply_to(query, world_, tick));
  }
}

void Partition::expect_from_others(PartitionTopic topic) {
  for (const PartitionId other : others_) expected_.push_back({other, topic, world_.tick()});
}

bool Partition::receive_expected() {
  for (; !expected_.empty(); expected_.pop_front()) {
    const auto [from, topic, tick] = expected_.front();
    std::optional<std::string> bytes = transport_.receive(from, topic, tick);
    if (!bytes) return false;
    apply(topic, tick, std::move(*bytes));
  }
  return true;
}

void Partition::apply(PartitionTopic topic, Tick tick, std::string bytes) {
  WorldPartReader in(world_.game(), tick, std::move(bytes));
  Arbitration decided;
  StepOutput output;
  if (topic == PartitionTopic::arbitration) decided = in.arbitration();
  if (topic == PartitionTopic::borders) in.border_copies(world_);
  if (topic == PartitionTopic::far_messages) in.far_messages(output.far_messages);
  if (topic == PartitionTopic::crossings) in.crossings(output.crossings);
  if (!in.bits.finish()) return transport_.report_damage(in.bits.error());
  if (topic == PartitionTopic::arbitration) arbitration_ = std::move(decided);
  world_.produced().take_from(output);
}

}  // namespace myriad
