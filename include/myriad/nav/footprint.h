// The one shape that both the planner and collision use: an upright square around a unit's position.
#pragma once

#include <cstdint>

#include "myriad/fixed/point.h"

namespace myriad {

// A unit of size n needs a gap n tiles wide. Size 0 is a point.
inline constexpr int32_t max_unit_size = 3;

// A unit at (x, y) covers the steps [x - half, x + half] by [y - half, y + half], and may cover no blocked tile.
// The quarter tile of slack on each side lets it enter a gap without lining up exactly.
constexpr int32_t footprint_half(int32_t size) {
  return size == 0 ? 0 : size * steps_per_tile / 2 - steps_per_tile / 4;
}

}  // namespace myriad
