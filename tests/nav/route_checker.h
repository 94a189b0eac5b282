// Judges routes exactly, from the tiles alone and with none of the navigator's code.
#pragma once

#include <algorithm>
#include <vector>

#include "myriad/nav/footprint.h"
#include "myriad/terrain/terrain.h"

namespace myriad::testing {

// Whether a segment has a point strictly inside a box: no axis, of the three that could, separates them.
inline bool enters_box(Point a, Point b, Point low, Point high) {
  if (std::max(a.x, b.x) <= low.x || std::min(a.x, b.x) >= high.x) return false;
  if (std::max(a.y, b.y) <= low.y || std::min(a.y, b.y) >= high.y) return false;
  const auto [least, most] =
      std::minmax({cross(b - a, low - a), cross(b - a, high - a), cross(b - a, Point{low.x, high.y} - a),
                   cross(b - a, Point{high.x, low.y} - a)});
  return a == b || (least < 0 && most > 0);
}

// Whether a unit covers part of a blocked tile's steps anywhere on a leg. Two tiles that touch at a corner leave no
// way between them, since each is taken to reach up to the first step that is not its own.
inline bool leg_is_blocked(const Terrain& terrain, Point a, Point b, int32_t half) {
  const Point reach{half + 1, half + 1};
  const int32_t pieces = distance(a, b) / tiles(4) + 1;
  const auto along = [&](int32_t piece) {
    return a + Point{static_cast<int32_t>(int64_t{b.x - a.x} * piece / pieces),
                     static_cast<int32_t>(int64_t{b.y - a.y} * piece / pieces)};
  };
  for (int32_t piece = 0; piece < pieces; ++piece) {
    const Point p = along(piece);
    const Point q = along(piece + 1);
    for (int32_t y = tile_of(std::min(p.y, q.y) - half - 3); y <= tile_of(std::max(p.y, q.y) + half + 3); ++y) {
      for (int32_t x = tile_of(std::min(p.x, q.x) - half - 3); x <= tile_of(std::max(p.x, q.x) + half + 3); ++x) {
        const Point first{tiles(x), tiles(y)};
        const Point last = first + Point{steps_per_tile - 1, steps_per_tile - 1};
        if (enters_box(a, b, first - reach, last + reach) && terrain.blocked(x, y)) return true;
      }
    }
  }
  return false;
}

inline bool route_is_blocked(const Terrain& terrain, const std::vector<Point>& points, int32_t half,
                             size_t first_leg = 0) {
  for (size_t leg = first_leg; leg + 1 < points.size(); ++leg) {
    if (leg_is_blocked(terrain, points[leg], points[leg + 1], half)) return true;
  }
  return false;
}

inline bool unit_fits(const Terrain& terrain, Point at, int32_t size) {
  return !leg_is_blocked(terrain, at, at, footprint_half(size));
}

// Every position at which a unit stands squarely on tiles and which it can walk to from `start`, itself one of them.
inline std::vector<Point> flood_from(const Terrain& terrain, Point start, int32_t size) {
  std::vector<bool> seen(static_cast<size_t>(terrain.width()) * terrain.height());
  const auto index = [&](Point at) { return static_cast<size_t>(tile_of(at.y)) * terrain.width() + tile_of(at.x); };
  std::vector<Point> reached{start};
  seen[index(start)] = true;
  for (size_t done = 0; done < reached.size(); ++done) {
    for (const Point step : {Point{1, 0}, Point{-1, 0}, Point{0, 1}, Point{0, -1}}) {
      const Point next = reached[done] + step * steps_per_tile;
      if (!terrain.contains(next) || seen[index(next)] || !unit_fits(terrain, next, size)) continue;
      seen[index(next)] = true;
      reached.push_back(next);
    }
  }
  return reached;
}

}  // namespace myriad::testing
