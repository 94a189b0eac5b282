// Every body as it looks after a tick, worked out once for all viewers. Each keeps its index for as long as it lasts.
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

class Radar {
 public:
  struct alignas(64) Return {
    protocol::Track track;
    Long3 at;                              // In the world, where the track's is in its frame.
    std::array<int32_t, 3> last_change{};  // Of its velocity, or as near as fits.
    Id id = Id::none;
    bool coasts = false;
    bool shown = false;
    bool died = false;
    bool nameless = false;  // Nothing can be done to it, so a client needs no id for it.
  };

  // One region's bodies.
  struct Patch {
    struct Member {
      Id id = Id::none;
      uint32_t index = 0;
      int32_t sight_metres = 0;
      uint16_t kind = 0;
      std::array<int16_t, 3> at{};  // In metres from the patch's centre.

      // Never false for one that does.
      bool may_show_from(const Long3& eye) const {
        const Long3 gap = eye - Long3{at[0], at[1], at[2]};
        return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z < int64_t{sight_metres} * sight_metres;
      }
    };

    Long3 centre;
    int64_t sight = 0;            // Nothing in it shows from further off its centre.
    std::vector<Member> members;  // In the region's order.
    std::vector<uint32_t> fresh;  // Those that did not show on the tick before.
    Tick swept_at = 0;
  };

  void sweep(const Simulation& world);

  const Sky& sky() const { return sky_; }
  size_t size() const { return returns_.size(); }
  const Return& operator[](uint32_t index) const { return returns_[index]; }
  // Null where there is no region.
  const Patch* patch(const RegionKey& key) const;

  // Those in which something may show from here.
  template <class Visit>
  void each_patch_seen_from(const Long3& eye, Visit visit) const {
    for (size_t side = 0; side < cells_around; ++side) {
      const auto block = blocks_.find(block_of(cell_of(eye)).beside(side));
      if (block == blocks_.end()) continue;
      for (const Patch* near : block->second) {
        if (within(eye, near->centre, near->sight)) visit(*near);
      }
    }
  }

 private:
  struct alignas(64) Lane {
    std::vector<Patch::Member> members;
    std::vector<std::pair<const RegionState*, Patch*>> with_strangers;
    std::vector<uint32_t> leavers;  // From their patches, maybe for others.
  };

  // A coarser grid, whose side is more than the farthest sight.
  static RegionKey block_of(const RegionKey& cell) { return {.z = cell.z >> 4, .y = cell.y >> 4, .x = cell.x >> 4}; }

  void refresh(const Simulation& world, const RegionState& region, Patch& patch, Lane& lane);
  void admit_strangers(const Simulation& world, const RegionState& region, Patch& patch);
  void note(const Simulation& world, const Head& head, Patch::Member& member, Patch& patch);
  uint16_t shape_number(std::string_view name) const;
  void retire_the_missing(Tick tick);

  Sky sky_;
  Value settings_;
  std::vector<std::string_view> shapes_;
  std::vector<Return> returns_;
  std::deque<std::pair<Tick, uint32_t>> freed_;
  std::unordered_map<Id, uint32_t> indices_;
  std::unordered_map<RegionKey, Patch, RegionKeyHash> patches_;
  std::unordered_map<RegionKey, std::vector<const Patch*>, RegionKeyHash> blocks_;
  std::vector<Lane> lanes_;
};

}  // namespace myriad
