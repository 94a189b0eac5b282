// Decides which of the regions that a viewer wants its budget lets it predict. The others are deferred, and streamed
// meanwhile.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "replication/predicted/budget.h"
#include "replication/predicted/segment_compressor.h"

namespace myriad {

class RegionSelector {
 public:
  RegionSelector(const Simulation& world, const Budget& budget) : world_(world), budget_(budget) {}

  // What a known region has just cost, and what a region that is being measured would have.
  void add_cost(const RegionKey& key, int64_t bytes) { costs_[key] += bytes; }
  void add_measured_cost(const RegionKey& key, int64_t bytes) { deferred_.at(key).update_bytes += bytes; }
  void forget_cost(const RegionKey& key) { costs_.erase(key); }

  // If this tick's segments would pass the budget, defers regions and drops their segments until the rest fit. Returns
  // those regions, in ascending order.
  std::vector<RegionKey> shed_overflow(SegmentCompressor& segments, std::span<const RegionKey> known);
  // Call on every tick. Defers the costliest regions if prediction has lately cost too much, and returns how many.
  size_t shed_costliest(bool receiving_backfill);

  // Call before a tick's calls to the next two.
  void begin_choosing() { reserved_bytes_ = 0; }
  // Moves a deferred region to its next stage, if that is due. True when it is worth encoding the region's snapshot.
  bool is_ready(const RegionKey& key);
  // If not, the region is deferred.
  bool can_afford(const RegionKey& key, int64_t snapshot_bytes);
  void stop_deferring(const RegionKey& key) { deferred_.erase(key); }

  std::vector<RegionKey> deferred() const;
  bool any_deferred() const { return !deferred_.empty(); }
  bool is_deferred(const RegionKey& key) const { return deferred_.contains(key); }
  bool is_measuring(const RegionKey& key) const;
  bool any_cooling_down() const;
  // What the stream should leave for a snapshot that is waiting for room.
  int64_t reserved_bytes() const { return reserved_bytes_; }

 private:
  enum class Stage : uint8_t { cooling_down, measuring, waiting_for_room };
  struct Deferred {
    Stage stage = Stage::cooling_down;
    Tick until = 0;
    int64_t update_bytes = 0;  // Over the budget's window; while measuring, so far.
    int64_t snapshot_bytes = 0;
  };

  Tick half_a_second() const { return static_cast<Tick>(world_.game().ticks_per_second + 1) / 2; }
  void defer(const RegionKey& key, Stage stage);
  void shed(const RegionKey& key);

  const Simulation& world_;
  const Budget& budget_;
  std::map<RegionKey, Deferred> deferred_;
  std::map<RegionKey, int64_t> costs_;  // About the bytes of each known region's last second.
  int64_t reserved_bytes_ = 0;
};

}  // namespace myriad
