// From the units that people write to the engine's.
#pragma once

#include <cstdint>

#include "myriad/space.h"

namespace drift {

using namespace myriad;

inline constexpr int32_t ticks_per_second = 30;
inline constexpr uint32_t far_delay = 2;

constexpr int64_t metres_a_second(int64_t count) { return count * ((metres(1) << velocity_shift) / ticks_per_second); }
constexpr int64_t metres_a_second_squared(int64_t count) { return count * (metres_a_second(1) / ticks_per_second); }
constexpr int64_t degrees_a_second(int64_t count) { return count * (18'740'330 / ticks_per_second); }
constexpr uint32_t seconds(uint32_t count) { return count * ticks_per_second; }

// Any point in a cube, and any direction.
inline Long3 scatter(Random& random, int32_t most) {
  const int32_t x = random.between(-most, most);
  const int32_t y = random.between(-most, most);
  return {x, y, random.between(-most, most)};
}
inline Long3 any_direction(Random& random) { return direction_of(scatter(random, 1 << 20) + Long3{0, 0, 1}); }

}  // namespace drift
