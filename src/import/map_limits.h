// The most that a map file may ask of us. docs/authors/maps.md lists the same figures.
#pragma once

#include <cstddef>
#include <cstdint>

namespace myriad::map_limits {

inline constexpr size_t file_bytes = size_t{256} << 20U;  // A map together with its tilesets and templates.
inline constexpr int32_t side_tiles = 16384;
inline constexpr int64_t area_tiles = int64_t{8192} * 8192;
inline constexpr size_t scenario_bytes = size_t{64} << 20U;

// Tiled alone.
inline constexpr int64_t layer_cells = int64_t{16} * 4096 * 4096;  // Over all tile layers.
inline constexpr int64_t shape_cells = int64_t{16} * 4096 * 4096;  // Over all objects that block or set the ground.
inline constexpr int64_t inherited_bytes = int64_t{256} << 20U;    // Copied from tiles and templates to their users.
inline constexpr int64_t markers = 250'000;
inline constexpr int64_t linked_files = 4096;
inline constexpr int64_t values = 5'000'000;      // Elements and attributes, tile data aside.
inline constexpr int64_t xml_marks = 10'000'000;  // Tags and attributes of one file, tile data included.
inline constexpr size_t nesting = 100;
inline constexpr int32_t coordinate = 1 << 28;  // In tiles or pixels, either side of zero.

}  // namespace myriad::map_limits
