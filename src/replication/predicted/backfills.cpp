#include "replication/predicted/backfills.h"

#include <algorithm>
#include <set>

namespace myriad {
namespace {

using FragmentStep = protocol::BackfillFragment::Step;

constexpr size_t most_backfills = 64;
// Of one view, and of all that are first encoded on one tick.
constexpr size_t most_backfill_entities = 20'000;
constexpr size_t most_own_missing = 48;
constexpr Tick seconds_for_own_entities = 4;
constexpr Tick seconds_after_a_dry_run = 5;
constexpr Tick most_backfill_seconds = 60;
constexpr Tick seconds_after_a_failure = 120;
constexpr int64_t unlimited_bytes_per_second = int64_t{1} << 40U;

// Shares of the budget, in sixteenths.
constexpr int64_t costliest_worthwhile_updates = 6;
// The rest keeps the stream going, since the player plays on meanwhile.
constexpr int64_t fragments_and_updates = 11;
constexpr int64_t fullest_with_a_fragment = 14;
// Any fuller, and the new channel's first costly tick would shed all its regions.
constexpr int64_t fullest_at_takeover = 11;

size_t population_of(const Simulation& world, std::span<const RegionKey> keys, const std::set<RegionKey>& except = {}) {
  size_t entities = 0;
  for (const RegionKey& key : keys) {
    const RegionState* region = world.regions().find(key);
    if (region != nullptr && !except.contains(key)) entities += region->population();
  }
  return entities;
}

void send_fragment(ViewerChannel& live, const protocol::BackfillFragment& fragment, std::vector<Packet>& packets) {
  packets.push_back({live.id(), protocol::backfill_frame(fragment)});
  live.budget().spend(Budget::snapshots, frame_overhead_bytes + std::ssize(fragment.bytes));
}

}  // namespace

bool Backfills::is_sending(ViewerId viewer) const {
  const auto found = backfills_.find(viewer);
  return found != backfills_.end() && found->second.sending;
}

int64_t Backfills::reserved_bytes(const ViewerChannel& live) const {
  if (!is_sending(live.id())) return 0;
  const int64_t allowed = bytes_for_fragments(backfills_.at(live.id()), live);
  return std::max<int64_t>(allowed - live.budget().spent(Budget::snapshots), 0);
}

void Backfills::set_view(ViewerId viewer, const std::vector<RegionKey>& wanted) {
  if (const auto found = backfills_.find(viewer); found != backfills_.end()) found->second.channel->set_view(wanted);
}

void Backfills::remove(ViewerId viewer) {
  if (const auto removed = backfills_.extract(viewer)) removed.mapped().channel->unsubscribe();
  retry_at_.erase(viewer);
}

void Backfills::begin(const ViewerChannel& live, ViewerChannel::Role role) {
  remove(live.id());
  auto channel = std::make_unique<ViewerChannel>(context_, live.id(), live.player(), unlimited_bytes_per_second, role);
  const std::span<const RegionKey> wanted = live.regions().wanted();
  channel->set_view({wanted.begin(), wanted.end()});
  backfills_[live.id()] = {std::move(channel), context_.world.tick(), role == ViewerChannel::Role::backfill};
}

void Backfills::give_up(ViewerId viewer, Tick seconds_until_retry) {
  remove(viewer);
  retry_at_[viewer] = context_.world.tick() + seconds_until_retry * context_.ticks_per_second();
}

void Backfills::finish_tick(LiveChannels& channels, std::vector<Packet>& packets) {
  for (auto next = backfills_.begin(); next != backfills_.end();) {
    // Advancing may erase it.
    auto& [viewer, backfill] = *next++;
    advance(backfill, channels.at(viewer), packets);
  }
  // Viewers begin on the same ticks, so that those of one battle share its snapshots.
  if (context_.world.tick() % context_.ticks_per_second() == 0) begin_those_due(channels, packets);
}

void Backfills::begin_those_due(LiveChannels& channels, std::vector<Packet>& packets) {
  size_t under_way = backfills_.size();
  std::set<RegionKey> encoded;
  size_t entities_encoded = 0;
  for (auto& [viewer, live] : channels) {
    const auto found = backfills_.find(viewer);
    if (found == backfills_.end()) {
      if (under_way == most_backfills || !needs_one(*live)) continue;
      ++under_way;
      begin(*live, ViewerChannel::Role::dry_run);
    } else if (!found->second.sending) {
      const std::span<const RegionKey> wanted = live->regions().wanted();
      const size_t entities = entities_encoded + population_of(context_.world, wanted, encoded);
      if (entities > most_backfill_entities || !is_worth_sending(found->second, *live)) {
        give_up(viewer, seconds_after_a_dry_run);
        continue;
      }
      entities_encoded = entities;
      encoded.insert(wanted.begin(), wanted.end());
      begin(*live, ViewerChannel::Role::backfill);
      send_fragment(*live, {FragmentStep::first, {}}, packets);
    }
  }
}

bool Backfills::needs_one(const ViewerChannel& live) const {
  const auto retry = retry_at_.find(live.id());
  return (retry == retry_at_.end() || context_.world.tick() >= retry->second) &&
         live.regions().selector().any_cooling_down() &&
         population_of(context_.world, live.regions().wanted()) <= most_backfill_entities;
}

// It must at least halve what the viewer costs now.
bool Backfills::is_worth_sending(const Backfill& backfill, const ViewerChannel& live) const {
  const Budget& budget = live.budget();
  const int64_t updates = backfill.dry_run_bytes * budget.ticks() / static_cast<int64_t>(context_.ticks_per_second());
  return live.regions().selector().any_deferred() &&
         updates <= std::min(budget.sixteenths(costliest_worthwhile_updates), budget.spent() / 2);
}

// At first the player's own entities go before fragments, since their regions have just been shed to the stream.
int64_t Backfills::bytes_for_fragments(const Backfill& backfill, const ViewerChannel& live) const {
  const bool early = context_.world.tick() < backfill.began + seconds_for_own_entities * context_.ticks_per_second();
  if (early && live.stream().own_missing() > most_own_missing) return 0;
  return live.budget().sixteenths(fragments_and_updates) - live.budget().spent(Budget::updates);
}

void Backfills::advance(Backfill& backfill, std::unique_ptr<ViewerChannel>& live, std::vector<Packet>& packets) {
  backfill.channel->mark_active();
  const std::string frame = *backfill.channel->finish_packet(false);
  if (!backfill.sending) {
    backfill.dry_run_bytes += std::ssize(frame);
    return;
  }
  backfill.queue.add_frame(frame);

  const Budget& budget = live->budget();
  const Tick deadline = backfill.began + most_backfill_seconds * context_.ticks_per_second();
  const auto ticks_left = static_cast<int64_t>(deadline - context_.world.tick());
  const int64_t sendable_in_time = budget.sixteenths(fragments_and_updates) / budget.ticks() * ticks_left;
  if (std::ssize(backfill.queue) > std::min<int64_t>(sendable_in_time, protocol::most_backfill_bytes)) {
    send_fragment(*live, {FragmentStep::abandoned, {}}, packets);
    return give_up(live->id(), seconds_after_a_failure);
  }

  const int64_t share = bytes_for_fragments(backfill, *live) / budget.ticks();
  const int64_t room =
      std::min(share, budget.sixteenths(fullest_with_a_fragment) - budget.spent()) - frame_overhead_bytes;
  if (room <= 0) return;
  std::string bytes = backfill.queue.take_bytes(static_cast<size_t>(room));
  const bool caught_up = backfill.queue.size() == 0 && budget.spent() <= budget.sixteenths(fullest_at_takeover);
  send_fragment(*live, {caught_up ? FragmentStep::last : FragmentStep::more, std::move(bytes)}, packets);
  if (!caught_up) return;

  backfill.channel->go_live(budget);
  live->unsubscribe();
  live = std::move(backfill.channel);
  backfills_.erase(live->id());
  ++context_.stats.backfills;
}

}  // namespace myriad
