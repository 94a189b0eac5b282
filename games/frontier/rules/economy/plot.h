// The square of tiles that a building, a deposit or a holy site stands on.
#pragma once

#include <algorithm>
#include <cstdint>

#include "frontier/rules/constants.h"

namespace frontier {

inline constexpr int32_t deposit_width = 2;
inline constexpr int32_t holy_site_width = 2;

struct Plot {
  Point centre;
  int32_t width = 1;  // In tiles.

  // The one on whole tiles whose centre is nearest.
  static Plot near(Point at, int32_t width) {
    const int32_t half = tiles(width) / 2;
    const auto snapped = [&](int32_t steps) { return tiles(tile_of(steps - half + steps_per_tile / 2)) + half; };
    return {{snapped(at.x), snapped(at.y)}, width};
  }

  int32_t half() const { return tiles(width) / 2; }
  TileRect area() const { return {tile_of(centre.x - half()), tile_of(centre.y - half()), width, width}; }
  Plot grown(int32_t margin_tiles) const { return {centre, width + 2 * margin_tiles}; }
  bool overlaps(const Plot& other) const {
    const Point gap = other.centre - centre;
    return std::max(std::abs(gap.x), std::abs(gap.y)) < half() + other.half();
  }
  Point nearest_to(Point from, int32_t margin = 0) const {
    const int32_t extent = half() + margin;
    return {std::clamp(from.x, centre.x - extent, centre.x + extent),
            std::clamp(from.y, centre.y - extent, centre.y + extent)};
  }
  // Where a unit that comes from there first stands beside it.
  Point doorstep(Point from, int32_t unit_size) const {
    return nearest_to(from, footprint_half(unit_size) + steps_per_tile / 16);
  }
};

bool is_open(const Terrain& terrain, const Plot& plot);
// For what arrives and cannot be carried. One with a width needs a plot of open ground, unless it brings its map.
void require_ground(Arrival& arrival, int32_t width = 0);

// Claims the nearest plot of this width on an entity's first turn, and moves it there. False if its ground is blocked
// or another has it. Of those that claim the same tiles on one tick, a deposit beats a building, and a lottery settles
// the rest.
bool stake(Turn& turn, int32_t width, bool as_deposit);

}  // namespace frontier
