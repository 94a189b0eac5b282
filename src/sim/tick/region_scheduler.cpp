#include "sim/tick/region_scheduler.h"

#include <algorithm>

#include "myriad/game.h"

namespace myriad {

void RegionScheduler::wake(RegionState& region) {
  region.needs_all_wake_checks = true;
  enqueue(region);
}

void RegionScheduler::wake_around(const RegionKey& key) {
  for (size_t side = 0; side < game_.sides_of(key); ++side) {
    if (RegionState* region = store_.map().find(key.beside(side))) wake(*region);
  }
}

void RegionScheduler::wake_all() {
  for (RegionState* region : store_.map().all()) wake(*region);
}

void RegionScheduler::schedule_timer(const RegionState& region, Tick now) {
  if (region.owned && region.next_timer_at > now + 1) timers_.emplace(region.next_timer_at, region.key);
}

void RegionScheduler::begin_tick(Tick tick) {
  active_.clear();
  for (; !timers_.empty() && timers_.begin()->first <= tick; timers_.erase(timers_.begin())) {
    if (RegionState* region = store_.map().find(timers_.begin()->second)) enqueue(*region);
  }
}

std::span<RegionState* const> RegionScheduler::activate_queued() {
  const size_t first = active_.size();
  // Ties are broken by address, which only orders work and so cannot reach the result.
  std::ranges::sort(queue_);
  for (const Entry& entry : queue_) {
    if (active_.empty() || active_.back() != entry.second) active_.push_back(entry.second);
  }
  queue_.clear();
  return active().subspan(first);
}

std::span<RegionState* const> RegionScheduler::activate_interior() {
  activate_queued();
  const auto border =
      std::ranges::stable_partition(active_, [&](const RegionState* region) { return is_interior(*region); });
  for (RegionState* region : border) enqueue(*region);
  active_.erase(border.begin(), border.end());
  return active_;
}

bool RegionScheduler::is_interior(const RegionState& region) const {
  if (region.key.is_hold()) return true;
  for (size_t side = 0; side < region.neighbours().size(); ++side) {
    const RegionState* other = region.around[side];
    if (other != nullptr ? !other->owned : !store_.owns(region.key.beside(side))) return false;
  }
  return true;
}

}  // namespace myriad
