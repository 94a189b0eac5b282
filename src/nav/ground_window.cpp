#include "myriad/nav/ground_window.h"

#include <bit>
#include <cstdlib>

namespace myriad {

GroundWindow::GroundWindow(const Terrain& terrain, ChunkKey centre)
    : GroundWindow([&](ChunkKey key) -> const Chunk& { return terrain.chunk(key); }, centre) {}

GroundWindow::GroundWindow(const std::function<const Chunk&(ChunkKey)>& chunk_at, ChunkKey centre)
    : left_(centre.x * chunk_tiles - margin_tiles), top_(centre.y * chunk_tiles - margin_tiles) {
  for (int32_t band = -1; band <= 1; ++band) {
    const ChunkBits& west = chunk_at({centre.x - 1, centre.y + band}).blocked;
    const ChunkBits& middle = chunk_at({centre.x, centre.y + band}).blocked;
    const ChunkBits& east = chunk_at({centre.x + 1, centre.y + band}).blocked;
    for (int32_t y = 0; y < chunk_tiles; ++y) {
      const auto row = static_cast<uint32_t>(band * chunk_tiles + margin_tiles + y);
      if (row < side) rows_[row] = uint64_t{west[y]} >> 16U | uint64_t{middle[y]} << 16U | uint64_t{east[y]} << 48U;
    }
  }
}

bool GroundWindow::differs_where_read(const GroundWindow& other) const {
  if (rows_read_ == 0) return false;
  uint64_t differing = 0;
  const auto end = static_cast<size_t>(std::bit_width(rows_read_));
  for (auto y = static_cast<size_t>(std::countr_zero(rows_read_)); y < end; ++y) differing |= rows_[y] ^ other.rows_[y];
  return (differing & UINT64_MAX << std::countr_zero(columns_read_) & UINT64_MAX >> std::countl_zero(columns_read_)) !=
         0;
}

// A step along one axis, cut short at the first blocked tile.
Point GroundWindow::advance(Point from, Point step, int32_t half) const {
  const Point to = from + step;
  if (fits(to, half)) return to;
  const auto flush = [half](int32_t target, int32_t by) {
    if (by == 0) return target;
    return by > 0 ? tiles(tile_of(target + half)) - half - 1 : tiles(tile_of(target - half) + 1) + half;
  };
  const Point against = {flush(to.x, step.x), flush(to.y, step.y)};
  return fits(against, half) ? against : from;
}

Point GroundWindow::slide_along_walls(Point from, Point step, int32_t half) const {
  // One axis at a time, so that nothing slips between two tiles that touch at a corner.
  const bool mostly_x = std::abs(step.x) >= std::abs(step.y);
  const Point major = mostly_x ? Point{step.x, 0} : Point{0, step.y};
  const Point slid = advance(advance(from, major, half), step - major, half);
  if (slid == from + step) return slid;
  const Point other = advance(advance(from, step - major, half), major, half);
  if (distance_squared(other, from + step) < distance_squared(slid, from + step)) return other;

  // Caught by the tip of a corner: spend the lost movement on edging round it.
  const int32_t lost = length(from + step - slid);
  if (fits(slid + major, half)) return slid;
  const Point sideways = mostly_x ? Point{0, 1} : Point{1, 0};
  const int32_t lean = dot(step, sideways) < 0 ? -1 : 1;
  for (const int32_t turn : {lean, -lean}) {
    const Point aside = slid + sideways * (turn * steps_per_tile * 3 / 8);
    if (fits(aside, half) && fits(aside + major, half)) return advance(slid, sideways * (turn * lost * 3 / 4), half);
  }
  return slid;
}

bool GroundWindow::clear_line(Point from, Point to, int32_t half) const {
  if (from.y > to.y) std::swap(from, to);
  const Point corner = {half, half};
  if (open(Point{std::min(from.x, to.x), from.y} - corner, Point{std::max(from.x, to.x), to.y} + corner)) return true;
  if (from.y == to.y) return false;
  const auto x_at = [&](int32_t y) {
    return from.x +
           static_cast<int32_t>(int64_t{to.x - from.x} * (std::clamp(y, from.y, to.y) - from.y) / (to.y - from.y));
  };
  // For each row of tiles, the stretch of the line over which the footprint overlaps that row.
  for (int32_t row = tile_of(from.y - half); row <= tile_of(to.y + half); ++row) {
    const int32_t enter = x_at(tiles(row) - half);
    const int32_t leave = x_at(tiles(row + 1) + half);
    if (!open({std::min(enter, leave) - half, tiles(row)}, {std::max(enter, leave) + half, tiles(row)})) return false;
  }
  return true;
}

Point GroundWindow::nearest_fit(Point near, int32_t half, int32_t radius_tiles) const {
  constexpr int32_t grain = steps_per_tile / 2;
  const Point snapped = {near.x & ~(grain - 1), near.y & ~(grain - 1)};
  Point best = near;
  int64_t best_distance = INT64_MAX;
  for (int32_t y = -2 * radius_tiles; y <= 2 * radius_tiles; ++y) {
    for (int32_t x = -2 * radius_tiles; x <= 2 * radius_tiles; ++x) {
      const Point spot = snapped + Point{x, y} * grain;
      if (distance_squared(spot, near) >= best_distance || !fits(spot, half)) continue;
      best = spot;
      best_distance = distance_squared(spot, near);
    }
  }
  return best;
}

}  // namespace myriad
