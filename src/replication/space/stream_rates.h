// What an operator allows viewers in space.
#pragma once

#include <cstdint>

#include "myriad/schema/describe.h"

namespace myriad {

struct StreamRates {
  uint32_t fastest = 30;  // Updates a second, for a body in the nearest slice and in the farthest.
  uint32_t slowest = 1;
  uint32_t bytes_per_second = 64'000;
  uint32_t tracked_bodies = 300'000;  // By all viewers together.

  static void describe(Describe<StreamRates>& rates) {
    rates.field("fastest", &StreamRates::fastest).range(1, 1000);
    rates.field("slowest", &StreamRates::slowest).range(1, 1000);
    rates.field("bytes_per_second", &StreamRates::bytes_per_second).range(4'000, 100'000'000);
    rates.field("tracked_bodies", &StreamRates::tracked_bodies).range(1'000, 100'000'000);
  }
};

}  // namespace myriad
