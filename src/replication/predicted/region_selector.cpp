#include "replication/predicted/region_selector.h"

#include <algorithm>
#include <set>

namespace myriad {
namespace {

// Shares of the budget, in sixteenths. The gap between the first two keeps a region from going back and forth.
constexpr int64_t updates_to_shed_at = 12;
constexpr int64_t updates_to_settle_at = 10;
// A larger region is measured first, since its snapshot would be wasted if it could not be kept.
constexpr int64_t largest_unmeasured_snapshot = 4;
constexpr int64_t fullest_after_a_snapshot = 14;
// New regions have had no time to show what they cost, and passing the budget loses them all.
constexpr int64_t least_expected_updates = 2;
constexpr int64_t updates_after_snapshots = 6;  // Of the snapshots' own size.
// The stream slows while a snapshot waits for room, but must not stop.
constexpr int64_t most_reserved = 13;
constexpr int64_t updates_during_a_backfill = 2;

constexpr Tick cooldown_seconds = 3;

}  // namespace

std::vector<RegionKey> RegionSelector::deferred() const {
  std::vector<RegionKey> keys;
  keys.reserve(deferred_.size());
  for (const auto& entry : deferred_) keys.push_back(entry.first);
  return keys;
}

bool RegionSelector::is_measuring(const RegionKey& key) const {
  const auto found = deferred_.find(key);
  return found != deferred_.end() && found->second.stage == Stage::measuring;
}

bool RegionSelector::any_cooling_down() const {
  return std::ranges::any_of(deferred_, [](const auto& entry) { return entry.second.stage == Stage::cooling_down; });
}

void RegionSelector::defer(const RegionKey& key, Stage stage) {
  const Tick halves = stage == Stage::cooling_down ? 2 * cooldown_seconds : stage == Stage::measuring ? 1 : 0;
  deferred_[key] = {stage, world_.tick() + halves * half_a_second()};
}

void RegionSelector::shed(const RegionKey& key) {
  defer(key, Stage::cooling_down);
  costs_.erase(key);
}

// This tick's segments were encoded for the regions known before it. So a region can be dropped before the client's
// step only together with every known region that is connected to it.
std::vector<RegionKey> RegionSelector::shed_overflow(SegmentCompressor& segments, std::span<const RegionKey> known) {
  const auto bytes_of = [](const SegmentCompressor::Queued& one) { return bytes_for(one.bits->size_bits()) + 1; };
  const int64_t most_bytes = budget_.sixteenths(31) / 2;
  const auto overflows = [&] {
    int64_t bytes = budget_.spent();
    for (const auto& segment : segments.queued()) bytes += bytes_of(segment);
    return !segments.queued().empty() && bytes > most_bytes;
  };
  // Shedding is costly enough to be worth a trial compression first.
  if (!overflows() || budget_.spent() + segments.exact_bytes(known) <= most_bytes) return {};

  std::set<RegionKey> dropped;
  while (overflows()) {
    std::vector<RegionKey> connected = {std::ranges::max_element(segments.queued(), {}, bytes_of)->key};
    while (!connected.empty()) {
      const RegionKey key = connected.back();
      connected.pop_back();
      if (!std::ranges::binary_search(known, key) || !dropped.insert(key).second) continue;
      for (size_t side = 0; side < regions_around; ++side) connected.push_back(key.beside(side));
    }
    segments.drop(dropped);
  }
  for (const RegionKey& key : dropped) shed(key);
  return {dropped.begin(), dropped.end()};
}

size_t RegionSelector::shed_costliest(bool receiving_backfill) {
  const Tick period = half_a_second();
  if (costs_.empty() || world_.tick() % period != 0) return 0;
  const auto costs_more_than = [&](int64_t share) {
    int64_t bytes = 0;
    for (const auto& entry : costs_) bytes += entry.second;
    const int64_t per_window = (frame_overhead_bytes + bytes / static_cast<int64_t>(2 * period)) * budget_.ticks();
    return per_window > budget_.sixteenths(receiving_backfill ? updates_during_a_backfill : share);
  };
  size_t count = 0;
  if (costs_more_than(updates_to_shed_at)) {
    for (; !costs_.empty() && costs_more_than(updates_to_settle_at); ++count) {
      const auto costliest = std::ranges::max_element(costs_, {}, [](const auto& entry) { return entry.second; });
      shed(RegionKey(costliest->first));
    }
  }
  for (auto& entry : costs_) entry.second /= 2;
  std::erase_if(costs_, [](const auto& entry) { return entry.second == 0; });
  return count;
}

bool RegionSelector::is_ready(const RegionKey& key) {
  const auto found = deferred_.find(key);
  if (found == deferred_.end()) return true;
  Deferred& region = found->second;
  if (world_.tick() < region.until) return false;
  if (region.stage == Stage::cooling_down) {
    defer(key, Stage::measuring);
    return false;
  }
  if (region.stage == Stage::measuring) {
    const int64_t updates = region.update_bytes * budget_.ticks() / static_cast<int64_t>(half_a_second());
    const bool cheap = budget_.spent(Budget::updates) + updates <= budget_.sixteenths(updates_to_settle_at);
    defer(key, cheap ? Stage::waiting_for_room : Stage::cooling_down);
    region.update_bytes = updates;
    return cheap;
  }
  return can_afford(key, region.snapshot_bytes);
}

bool RegionSelector::can_afford(const RegionKey& key, int64_t snapshot_bytes) {
  const auto found = deferred_.find(key);
  if (found == deferred_.end() && snapshot_bytes > budget_.sixteenths(largest_unmeasured_snapshot)) {
    defer(key, Stage::measuring);
    return false;
  }
  // Unmeasured, a region's updates are guessed to cost as much as its snapshot.
  const int64_t updates = found == deferred_.end() ? snapshot_bytes : found->second.update_bytes;
  const int64_t needed = snapshot_bytes + updates;
  const int64_t expected = std::max(budget_.sixteenths(least_expected_updates),
                                    budget_.spent(Budget::snapshots) * updates_after_snapshots / 16);
  const int64_t still_to_come = std::max<int64_t>(expected - budget_.spent(Budget::updates), 0);
  if (budget_.spent() + still_to_come + needed <= budget_.sixteenths(fullest_after_a_snapshot)) return true;
  if (budget_.spent(Budget::updates) + still_to_come + needed > budget_.sixteenths(most_reserved)) {
    defer(key, Stage::cooling_down);
  } else {
    deferred_[key] = {Stage::waiting_for_room, 0, updates, snapshot_bytes};
    if (reserved_bytes_ == 0) reserved_bytes_ = needed;
  }
  return false;
}

}  // namespace myriad
