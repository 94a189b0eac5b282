// The grid on which routes are planned. For a unit of size n, cell (x, y) is open when the n x n tiles that start at
// tile (x, y) all are, so that every size can be planned as a point that keeps a margin from closed cells.
#pragma once

#include <algorithm>
#include <cstdint>

#include "myriad/fixed/point.h"
#include "myriad/nav/footprint.h"

namespace myriad::nav {

inline constexpr int32_t half_tile = steps_per_tile / 2;

constexpr int32_t tiles_across(int32_t size) { return size == 0 ? 1 : size; }

// Add this to a position among cells to get the unit's position on the map.
constexpr Point cell_offset(int32_t size) { return Point{half_tile, half_tile} * (tiles_across(size) - 1); }

// How far a planned line stays from closed cells. Just under half a tile leaves a passage one cell wide a width of
// its own, so that the corners on its two sides never coincide.
constexpr int32_t cell_margin(int32_t size) { return size == 0 ? 2 : half_tile - 1; }

// Brings a position that is far off every map close enough for distances to it to be exact.
constexpr Point near_map(Point at) {
  constexpr int32_t beyond = tiles(max_world_tiles / 4);
  return {std::clamp(at.x, -beyond, tiles(max_world_tiles) + beyond),
          std::clamp(at.y, -beyond, tiles(max_world_tiles) + beyond)};
}

constexpr Point cell_centre(Point at) { return tile_centre(tile_of(at.x), tile_of(at.y)); }

}  // namespace myriad::nav
