// A region's living bodies, to the metre and in order of x, so that a query need not read their rows.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/entity.h"

namespace myriad {

struct Region;

struct BodyIndex {
  using Triple = std::array<int32_t, 3>;

  // Includes its edges.
  struct Box {
    Triple low = {INT32_MAX, INT32_MAX, INT32_MAX};
    Triple high = {INT32_MIN, INT32_MIN, INT32_MIN};

    void add(const Triple& point) {
      for (size_t axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], point[axis]);
        high[axis] = std::max(high[axis], point[axis]);
      }
    }
  };

  struct Blip {
    std::array<int16_t, 3> at{};  // From the cell's corner, rounded down.
    int16_t radius = 0;           // Rounded up.
    uint16_t kind = 0;
    bool solid = false;
    Player owner = 0;
    const Head* head = nullptr;
  };

  void rebuild(const Region& region);

  std::vector<Blip> blips;
  Box positions;
  Box solid_steps;  // In metres a tick, rounded down.
  int32_t largest_radius = 0;
};

}  // namespace myriad
