// The most that a map file may ask of us. docs/maps.md lists the same figures.
#pragma once

#include <cstddef>
#include <cstdint>

namespace myriad::map_limits {

inline constexpr size_t file_bytes = size_t{256} << 20U;  // A map together with its tilesets and templates.
inline constexpr int32_t side_tiles = 16384;
inline constexpr int64_t area_tiles = int64_t{8192} * 8192;
inline constexpr size_t scenario_bytes = size_t{64} << 20U;

}  // namespace myriad::map_limits
