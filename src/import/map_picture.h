// Draws terrain from above, as a PNG.
#pragma once

#include <cstdint>
#include <string>

#include "terrain/map.h"

namespace myriad {

inline constexpr int32_t most_picture_side = 16384;
inline constexpr int64_t most_picture_pixels = int64_t{8192} * 8192;

// The bytes of a PNG file of `area`, with `scale` pixels to a tile's side. Refuses a picture over the limits.
std::string draw_map_png(const Map& map, TileRect area, int32_t scale);

}  // namespace myriad
