#include "nav/simplify_path.h"

#include <cstdlib>
#include <optional>

#include "nav/cells.h"
#include "nav/quick_length.h"

namespace myriad::nav {
namespace {

// One point replaces two only if they are this close, and the way grows by no more than this.
constexpr int32_t widest_merge = tiles(16);
constexpr uint32_t most_added_length = half_tile;

// Where the leg into `first` and the leg out of `second` would meet, to the nearest half tile.
std::optional<Point> meeting(Point before, Point first, Point second, Point after) {
  if (!within(first, second, widest_merge)) return std::nullopt;
  const Point in = with_length(first - before, tiles(16));
  const Point out = with_length(after - second, tiles(16));
  const int64_t turn = cross(in, out);
  const int64_t along = cross(second - first, out);
  if (turn == 0 || (along < 0) != (turn < 0) || std::abs(along) > std::abs(turn)) return std::nullopt;
  const auto on_half_tile = [&](int32_t start, int32_t direction) {
    return (start + static_cast<int32_t>(direction * along / turn) + half_tile / 2) & -half_tile;
  };
  const Point met{on_half_tile(first.x, in.x), on_half_tile(first.y, in.y)};
  const uint32_t was = quick_length(first - before) + quick_length(second - first) + quick_length(after - second);
  if (quick_length(met - before) + quick_length(after - met) > was + most_added_length) return std::nullopt;
  return met;
}

}  // namespace

uint32_t line_work(Point from, Point to) {
  return 1 + static_cast<uint32_t>(std::abs(to.x - from.x) / tiles(64) + std::abs(to.y - from.y) / tiles(16));
}

void simplify_path(Obstacles& obstacles, int32_t half, std::vector<Point>& points, uint32_t until_work,
                   uint32_t& work) {
  const auto clear = [&](Point from, Point to) {
    if (uint64_t{work} + line_work(from, to) > until_work) return false;
    work += line_work(from, to);
    return obstacles.clear_line(from, to, half);
  };
  size_t kept = 1;
  for (size_t index = 1; index + 1 < points.size(); ++index) {
    if (!clear(points[index + 1], points[kept - 1])) points[kept++] = points[index];
  }
  points[kept] = points.back();
  points.resize(kept + 1);

  kept = 1;
  for (size_t index = 1; index + 1 < points.size(); ++index) {
    const Point after = points[index + 1];
    const auto met = kept < 2 ? std::nullopt : meeting(points[kept - 2], points[kept - 1], points[index], after);
    if (met && clear(*met, after) && clear(*met, points[kept - 2])) {
      points[kept - 1] = *met;
    } else {
      points[kept++] = points[index];
    }
  }
  points[kept] = points.back();
  points.resize(kept + 1);
}

}  // namespace myriad::nav
