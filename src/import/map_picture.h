// Draws terrain from above, as a PNG.
#pragma once

#include <cstdint>
#include <string>

#include "myriad/terrain/map.h"

namespace myriad {

inline constexpr int32_t most_picture_side = 16384;
inline constexpr int64_t most_picture_pixels = int64_t{8192} * 8192;

inline constexpr int32_t most_analysed_side = 2048;

// The bytes of a PNG file of `area`, with `scale` pixels to a tile's side. Refuses a picture over the limits.
// With `analysed`, each area is tinted and has a dot at its centre, and each choke is a line.
std::string draw_map_png(const Map& map, TileRect area, int32_t scale, bool analysed = false);

}  // namespace myriad
