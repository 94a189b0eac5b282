#include "sim/partition/remote_survey.h"
#include "sim/query/region_lookup.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace myriad {

std::string reply_to(const RemoteQuery& query, const Simulation& world, Tick tick) {
  const Survey survey(world);
  std::map<RegionKey, const RegionState*> whole;
  const auto add_whole = [&](const RegionState* region) {
    if (region != nullptr) whole.emplace(region->key, region);
  };
  for (const RegionKey& key : query.regions) add_whole(region_at(survey, key));
  for (const Player player : query.holdings) std::ranges::for_each(world.regions().held_by(player), add_whole);
  if (query.every_region) std::ranges::for_each(regions_in(survey), add_whole);

  WorldPartWriter out(world.game(), tick);
  for (const Id id : query.entities) {
    const RegionState* home = home_of(survey, id);
    const auto slot = home != nullptr && query.only_entities ? home->slot_of(id) : std::nullopt;
    if (!slot) {
      add_whole(home);
      continue;
    }
    const EntityCopy alone(slot->kind, world.game().kinds[slot->kind].stride, home->row(*slot));
    out.add_entities(home->key, {&alone, 1});
  }
  for (const auto& entry : whole) out.add_region(*entry.second);
  out.end();
  for (const Id id : query.services) {
    if (const auto found = world.globals().services.find(id); found != world.globals().services.end())
      out.add_service(id, found->second.get());
  }
  out.end();
  return out.bits.take();
}

RemoteSurvey::RemoteSurvey(const Simulation& world, Tick tick, PartitionId self, const PartitionMap& map,
                           PartitionTransport& transport)
    : world_(world),
      tick_(tick),
      self_(self),
      map_(map),
      transport_(transport),
      fetched_(world.game(), world.charter(), Terrain(), tick) {}

std::optional<Arbitration> RemoteSurvey::try_to_arbitrate(std::span<const FarMessage> landing) {
  for (; receive_replies(); send_queries()) {
    Arbitration decided = arbitrate(survey(), landing);
    if (unsent_.empty()) return decided;
  }
  return std::nullopt;
}

Survey RemoteSurvey::blocking_survey(std::function<bool()> wait, ServiceCache& cache) {
  wait_ = std::move(wait);
  cache_ = &cache;
  return survey();
}

template <class Add>
void RemoteSurvey::query(std::span<const PartitionId> partitions, Add add) {
  for (const PartitionId partition : partitions) {
    if (partition == self_) continue;
    RemoteQuery& unsent = unsent_[partition];
    unsent.only_entities = !is_blocking();
    add(unsent);
  }
  if (!is_blocking()) return;
  send_queries();
  while (!receive_replies()) {
    if (!wait_()) awaited_.clear();
  }
}

void RemoteSurvey::need_region(const RegionKey& key) {
  const PartitionId owner = map_.owner_of_region(key);
  if (owner == self_ || has_every_region_ || !regions_asked_.insert(key).second) return;
  query({&owner, 1}, [&](RemoteQuery& unsent) { unsent.regions.push_back(key); });
}

void RemoteSurvey::need_entity(Id id) {
  if (id == Id::none || is_service(id) || has_every_region_ || world_.regions().directory().find(id) != nullptr ||
      fetched_.regions().directory().find(id) != nullptr || !ids_asked_.insert(id).second)
    return;
  query(map_.partitions, [&](RemoteQuery& unsent) { unsent.entities.push_back(id); });
}

void RemoteSurvey::need_holdings(Player player) {
  if (has_every_region_) return;
  std::vector<PartitionId>& holders = holders_.try_emplace(player, map_.partitions).first->second;
  query(std::exchange(holders, {}), [&](RemoteQuery& unsent) { unsent.holdings.push_back(player); });
}

void RemoteSurvey::need_service(Id id) {
  const PartitionId owner = map_.owner_of_services(player_of(id));
  if (owner == self_ || world_.game().is_shared(id) || !ids_asked_.insert(id).second) return;
  if (cache_ != nullptr && cache_->contains(id)) return fetched_.put_service(id, cache_->at(id));
  query({&owner, 1}, [&](RemoteQuery& unsent) { unsent.services.push_back(id); });
  if (cache_ == nullptr) return;
  const auto& services = fetched_.globals().services;
  (*cache_)[id] = services.contains(id) ? services.at(id) : nullptr;
}

void RemoteSurvey::need_every_region() {
  if (std::exchange(has_every_region_, true)) return;
  query(map_.partitions, [](RemoteQuery& unsent) { unsent.every_region = true; });
}

void RemoteSurvey::send_queries() {
  for (const auto& [partition, unsent] : std::exchange(unsent_, {})) {
    WorldPartWriter out(world_.game(), tick_);
    out.query(unsent);
    transport_.send(partition, PartitionTopic::query, tick_, out.bits.take());
    awaited_.insert(partition);
  }
}

bool RemoteSurvey::receive_replies() {
  for (; !awaited_.empty(); awaited_.erase(awaited_.begin())) {
    std::optional<std::string> reply = transport_.receive(*awaited_.begin(), PartitionTopic::reply, tick_);
    if (!reply) return false;
    WorldPartReader in(world_.game(), tick_, std::move(*reply));
    in.regions([&](const RegionKey& key, std::vector<EntityCopy> entities) { merge(key, std::move(entities)); });
    in.services(fetched_);
    if (!in.bits.finish()) transport_.report_damage(in.bits.error());
  }
  return true;
}

void RemoteSurvey::merge(const RegionKey& key, std::vector<EntityCopy> entities) {
  if (const RegionState* known = fetched_.regions().find(key)) {
    // A script may be pointing into it, and has all of it.
    if (is_blocking()) return;
    std::erase_if(entities, [&](const EntityCopy& entity) { return known->slot_of(entity.head().id).has_value(); });
    std::ranges::move(known->entity_copies(), std::back_inserter(entities));
  }
  if (is_blocking()) regions_asked_.insert(key);
  fetched_.put_region(key, std::move(entities));
}

}  // namespace myriad
