// Merges those of one side that stand near one another into armies.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "myriad/fixed/point.h"

namespace myriad {

// Bands in the same square of this side, or in two that touch, are one army.
inline constexpr int32_t army_square_shift = tile_shift + 3;

// One unit, or several in one square.
struct Band {
  Point at;
  int64_t strength = 0;
  uint32_t units = 1;

  bool operator==(const Band&) const = default;
};

// Bands that stand together, with their middle and their sums.
struct Army : Band {
  std::vector<uint32_t> members;  // Places in the list of bands.
};

// The strongest first.
std::vector<Army> merge_armies(std::span<const Band> bands);

}  // namespace myriad
