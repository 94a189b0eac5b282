// Which regions a tick steps, and in what order. A region is queued when something in it may change, and is active
// from when it is picked until the commit.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "sim/storage/prefetch.h"
#include "sim/tick/region_store.h"

namespace myriad {

class RegionScheduler {
 public:
  // The number is the region's place in Z-order, so that its neighbours are usually still in the cache for its turn.
  using Entry = std::pair<uint64_t, RegionState*>;
  static Entry entry_for(RegionState& region) {
    const auto spread = [](int32_t coordinate) {
      uint64_t bits = static_cast<uint32_t>(coordinate);
      bits = (bits | bits << 16U) & 0x0000ffff0000ffffULL;
      bits = (bits | bits << 8U) & 0x00ff00ff00ff00ffULL;
      bits = (bits | bits << 4U) & 0x0f0f0f0f0f0f0f0fULL;
      bits = (bits | bits << 2U) & 0x3333333333333333ULL;
      return (bits | bits << 1U) & 0x5555555555555555ULL;
    };
    const RegionKey& key = region.key;
    return {(spread(key.x) | spread(key.y) << 1U) << 4U | (static_cast<uint32_t>(key.z) & 15U), &region};
  }

  RegionScheduler(const Game& game, const RegionStore& store) : game_(game), store_(store) {}

  // Border copies are passed over.
  void enqueue(RegionState& region) {
    if (region.owned) queue_.push_back(entry_for(region));
  }
  void enqueue(std::span<const Entry> owned) { queue_.insert(queue_.end(), owned.begin(), owned.end()); }
  template <class Test>
  void dequeue_if(Test test) {
    std::erase_if(queue_, [&](const Entry& entry) { return test(*entry.second); });
  }
  // These two also make every sleeper in those regions run its wake check.
  void wake_around(const RegionKey& key);
  void wake_all();
  // Queues the region again when its earliest timer is due, unless that is on the next tick.
  void schedule_timer(const RegionState& region, Tick now);

  // Queues the regions whose timers are due.
  void begin_tick(Tick tick);
  // Both return the regions that they made active. The second leaves those that read a border copy in the queue.
  std::span<RegionState* const> activate_queued();
  std::span<RegionState* const> activate_interior();
  // For one that was not stepped, but has something to commit.
  void activate(RegionState& region) { active_.push_back(&region); }
  std::span<RegionState* const> active() const { return active_; }
  void end_tick() { active_.clear(); }

 private:
  void wake(RegionState& region);
  bool is_interior(const RegionState& region) const;

  const Game& game_;
  const RegionStore& store_;
  std::vector<Entry> queue_;  // With repeats.
  std::set<std::pair<Tick, RegionKey>> timers_;
  std::vector<RegionState*> active_;
};

// Starts fetching what the regions after the first will need. A large world has left the cache since its last tick.
inline void prefetch_regions(std::span<RegionState* const> coming) {
  if (coming.size() > 4) prefetch_all(*coming[4]);
  if (coming.size() > 2) prefetch_bytes(std::as_bytes(std::span(coming[2]->tables)));
}

}  // namespace myriad
