// Maps in the manner of the Moving AI collection, with routes to find on them and their exact eight-way lengths.
#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <queue>
#include <vector>

#include "import/scenario_file.h"
#include "myriad/fixed/random.h"
#include "myriad/terrain/terrain.h"

namespace myriad::testing {

// One-tile walls on a lattice, with a tree of openings and `extra_in_100` percent of the other walls opened too.
inline Terrain lattice_map(int32_t side, int32_t room, int32_t door, uint32_t extra_in_100, uint64_t seed) {
  Terrain terrain({side, side});
  const int32_t pitch = room + 1;
  for (int32_t line = 0; line < side; line += pitch) {
    terrain.set_built({line, 0, 1, side}, true);
    terrain.set_built({0, line, side, 1}, true);
  }
  Random random(seed);
  const int32_t rooms = side / pitch;
  const auto open_between = [&](Point a, Point b) {
    const Point corner = std::max(a, b) * pitch;
    const int32_t along = 1 + random.between(0, room - door);
    terrain.set_built(
        a.x == b.x ? TileRect{corner.x + along, corner.y, door, 1} : TileRect{corner.x, corner.y + along, 1, door},
        false);
  };
  std::vector<bool> seen(static_cast<size_t>(rooms) * rooms);
  seen[0] = true;
  for (std::vector<Point> trail{{0, 0}}; !trail.empty();) {
    const Point at = trail.back();
    std::vector<Point> choices;
    for (const Point next : {at + Point{1, 0}, at + Point{0, 1}, at - Point{1, 0}, at - Point{0, 1}}) {
      if (next.x >= 0 && next.y >= 0 && next.x < rooms && next.y < rooms && !seen[next.y * rooms + next.x])
        choices.push_back(next);
    }
    if (choices.empty()) {
      trail.pop_back();
      if (at.x > 0 && random.chance(extra_in_100, 100)) open_between(at, at - Point{1, 0});
      if (at.y > 0 && random.chance(extra_in_100, 100)) open_between(at, at - Point{0, 1});
      continue;
    }
    trail.push_back(choices[random.below(static_cast<uint32_t>(choices.size()))]);
    seen[trail.back().y * rooms + trail.back().x] = true;
    open_between(at, trail.back());
  }
  return terrain;
}

inline Terrain maze_map(int32_t side, int32_t corridor, uint64_t seed) {
  return lattice_map(side, corridor, corridor, 0, seed);
}
inline Terrain rooms_map(int32_t side, int32_t room, uint64_t seed) { return lattice_map(side, room, 1, 60, seed); }

// Blocks of up to `largest` tiles a side, strewn until their areas add up to a share of the map's.
inline Terrain strewn_map(int32_t side, int32_t largest, int32_t in_100, uint64_t seed) {
  Terrain terrain({side, side});
  Random random(seed);
  for (int32_t left = side * side / 100 * in_100; left > 0;) {
    const TileRect block{random.between(0, side - 1), random.between(0, side - 1), random.between(1, largest),
                         random.between(1, largest)};
    terrain.set_built(block, true);
    left -= block.width * block.height;
  }
  return terrain;
}

// Slanting streets of several widths through solid blocks, some of them dead ends.
inline Terrain streets_map(int32_t side, uint64_t seed) {
  Terrain terrain({side, side});
  terrain.set_built({0, 0, side, side}, true);
  Random random(seed);
  for (int32_t street = 0; street < side * side / 2500; ++street) {
    Point at{random.between(0, tiles(side)), random.between(0, tiles(side))};
    const Point step = with_length({random.between(-99, 99), random.between(-99, 99)}, steps_per_tile);
    const int32_t width = random.between(2, 16);
    for (int32_t left = random.between(40, 300); left > 0; --left, at += step) {
      terrain.set_built({tile_of(at.x), tile_of(at.y), width, width}, false);
    }
  }
  return terrain;
}

// From one tile to every other, moving eight ways without cutting corners. Infinite where there is no way.
inline std::vector<double> eight_way_lengths(const std::vector<uint8_t>& open, int32_t width, int32_t from) {
  std::vector<double> lengths(open.size(), INFINITY);
  std::priority_queue<std::pair<double, int32_t>, std::vector<std::pair<double, int32_t>>, std::greater<>> queue;
  lengths[from] = 0;
  for (queue.emplace(0, from); !queue.empty();) {
    const auto [length, at] = queue.top();
    queue.pop();
    if (length > lengths[at]) continue;
    for (const int32_t down : {-width, 0, width}) {
      for (const int32_t across : {-1, 0, 1}) {
        const int32_t next = at + down + across;
        const double longer = length + (down != 0 && across != 0 ? std::numbers::sqrt2 : 1);
        if ((open[next] & open[at + down] & open[at + across]) == 0 || longer >= lengths[next]) continue;
        lengths[next] = longer;
        queue.emplace(longer, next);
      }
    }
  }
  return lengths;
}

// For each of `starts` open tiles, up to `goals` that it can reach, at every scale of distance.
inline std::vector<RouteProblem> made_problems(const Terrain& terrain, int32_t starts, int32_t goals, uint64_t seed) {
  // A closed rim spares the search from testing bounds.
  const int32_t width = terrain.width() + 2;
  std::vector<uint8_t> open(static_cast<size_t>(width) * (terrain.height() + 2));
  const auto index = [&](int32_t x, int32_t y) { return (y + 1) * width + x + 1; };
  for (int32_t y = 0; y < terrain.height(); ++y) {
    for (int32_t x = 0; x < terrain.width(); ++x) open[index(x, y)] = terrain.blocked(x, y) ? 0 : 1;
  }
  Random random(seed);
  std::vector<RouteProblem> problems;
  while (starts > 0) {
    const Point from{random.between(0, terrain.width() - 1), random.between(0, terrain.height() - 1)};
    if (terrain.blocked(from.x, from.y)) continue;
    --starts;
    const std::vector<double> lengths = eight_way_lengths(open, width, index(from.x, from.y));
    for (int32_t left = goals, tries = 20 * goals; left > 0 && tries > 0; --tries) {
      const int32_t reach = std::max(terrain.width() >> (left % 3 == 0 ? random.between(2, 7) : left % 3 - 1), 2);
      const Point to = from + Point{random.between(-reach, reach), random.between(-reach, reach)};
      if (to == from || terrain.blocked(to.x, to.y) || std::isinf(lengths[index(to.x, to.y)])) continue;
      problems.push_back({from.x, from.y, to.x, to.y, lengths[index(to.x, to.y)]});
      --left;
    }
  }
  return problems;
}

inline double length_in_tiles(const std::vector<Point>& points) {
  double steps = 0;
  for (size_t index = 1; index < points.size(); ++index) {
    steps += std::sqrt(static_cast<double>(distance_squared(points[index], points[index - 1])));
  }
  return steps / steps_per_tile;
}

}  // namespace myriad::testing
