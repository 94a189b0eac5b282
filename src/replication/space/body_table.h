// Every body's true track after a tick, computed once for all viewers. Each keeps its index for as long as it lasts.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "protocol/space/track.h"
#include "sim/simulation.h"

namespace myriad {

class BodyTable {
 public:
  struct alignas(64) Entry {
    protocol::Track track;
    Long3 at;                              // In the world, where the track's is in its frame.
    std::array<int32_t, 3> last_change{};  // Of its velocity, or as near as fits.
    Id id = Id::none;
    bool coasts = false;
    bool visible = false;
    bool died = false;
    bool anonymous = false;  // Nothing can be done to it, so a client needs no id for it.
  };

  // One region's bodies.
  struct Cell {
    struct Member {
      Id id = Id::none;
      uint32_t index = 0;
      int32_t sight_metres = 0;  // Rounded well up.
      Player owner = 0;
      uint16_t kind = 0;
      std::array<int16_t, 3> at{};  // In metres from the cell's centre.

      int64_t metres_squared_from(const Long3& eye) const {
        const Long3 gap = eye - Long3{at[0], at[1], at[2]};
        return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
      }
    };

    Long3 centre;
    int64_t sight = 0;                    // Nothing in it is visible from further off its centre.
    std::vector<Member> members;          // In the region's order.
    std::vector<uint32_t> newly_visible;  // Those that were not visible on the tick before.
    Tick updated_at = 0;
    uint64_t revision = 0;  // The region's.
    bool is_all_hidden = false;
  };

  void update(const Simulation& world);

  const Sky& sky() const { return sky_; }
  size_t size() const { return entries_.size(); }
  const Entry& operator[](uint32_t index) const { return entries_[index]; }
  // Null where there is no region.
  const Cell* cell(const RegionKey& key) const;

  // Those in which something may be visible from here.
  template <class Visit>
  void each_cell_seen_from(const Long3& eye, Visit visit) const {
    for (size_t side = 0; side < cells_around; ++side) {
      const auto block = blocks_.find(block_of(cell_of(eye)).beside(side));
      if (block == blocks_.end()) continue;
      for (const Cell* near : block->second) {
        if (within(eye, near->centre, near->sight)) visit(*near);
      }
    }
  }

 private:
  struct alignas(64) ThreadState {
    std::vector<Cell::Member> members;
    std::vector<std::pair<const RegionState*, Cell*>> with_new_bodies;
    std::vector<uint32_t> departed;  // From their cells, maybe for others.
  };

  // A coarser grid, whose side is more than the farthest sight.
  static RegionKey block_of(const RegionKey& key) { return {.z = key.z >> 4, .y = key.y >> 4, .x = key.x >> 4}; }

  void update_cell(const Simulation& world, const RegionState& region, Cell& cell, ThreadState& thread);
  void add_new_bodies(const Simulation& world, const RegionState& region, Cell& cell);
  void update_entry(const Simulation& world, const Head& head, Cell::Member& member, Cell& cell);
  uint16_t shape_number(std::string_view name) const;
  void free_missing(Tick tick);

  Sky sky_;
  Value settings_;
  std::vector<std::string_view> shapes_;
  std::vector<Entry> entries_;
  std::deque<std::pair<Tick, uint32_t>> freed_;
  std::unordered_map<Id, uint32_t> indices_;
  std::unordered_map<RegionKey, Cell, RegionKeyHash> cells_;
  std::unordered_map<RegionKey, std::vector<const Cell*>, RegionKeyHash> blocks_;
  std::vector<ThreadState> threads_;
};

}  // namespace myriad
