// A region's living bodies, to the metre and in slabs along x, so that a query need not read their rows.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "myriad/sim/entity.h"

namespace myriad {

struct RegionState;

struct BodyIndex {
  using Triple = std::array<int32_t, 3>;

  // Includes its edges.
  struct Box {
    Triple low = {INT32_MAX, INT32_MAX, INT32_MAX};
    Triple high = {INT32_MIN, INT32_MIN, INT32_MIN};

    void add(const Triple& point) {
      low = {std::min(low[0], point[0]), std::min(low[1], point[1]), std::min(low[2], point[2])};
      high = {std::max(high[0], point[0]), std::max(high[1], point[1]), std::max(high[2], point[2])};
    }
  };

  struct Entry {
    std::array<int16_t, 3> at{};  // From the cell's corner, rounded down.
    int16_t radius = 0;           // Rounded up.
    uint16_t kind = 0;
    bool solid = false;
    Player owner = 0;
    const Head* head = nullptr;
  };

  static constexpr int slab_shift = 7;
  static constexpr int32_t slabs = 256;

  void rebuild(const RegionState& region);

  Box positions;
  Box solid_steps;  // In metres a tick, rounded down.
  int32_t largest_radius = 0;
  std::vector<Entry> entries;
  std::array<uint32_t, slabs + 2> slab_starts{};
};

}  // namespace myriad
