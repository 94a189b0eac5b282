// Positions and displacements on a flat map, in 24.8 fixed point: 256 steps to a tile.
// Everything here is exact, or within its stated bound, for coordinates within +-2^29 steps (2^21 tiles).
#pragma once

#include <algorithm>
#include <bit>
#include <compare>
#include <cstdint>

#include "myriad/fixed/sqrt.h"

namespace myriad {

// A tile is 256 steps wide.
inline constexpr int32_t tile_shift = 8;
inline constexpr int32_t steps_per_tile = 1 << tile_shift;
// The longest side that a map may have.
inline constexpr int32_t max_world_tiles = 1 << 20;

// A position or a displacement, in steps.
struct Point {
  int32_t x = 0;
  int32_t y = 0;

  constexpr auto operator<=>(const Point&) const = default;
  constexpr Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  constexpr Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  constexpr Point operator-() const { return {-x, -y}; }
  constexpr Point operator*(int32_t factor) const { return {x * factor, y * factor}; }
  // Rounds toward zero, so that mirrored worlds stay mirrored.
  constexpr Point operator/(int32_t divisor) const { return {x / divisor, y / divisor}; }
  constexpr Point& operator+=(Point other) { return *this = *this + other; }
  constexpr Point& operator-=(Point other) { return *this = *this - other; }
};

// Tiles to steps.
constexpr int32_t tiles(int32_t count) { return count * steps_per_tile; }
// Steps to tiles, rounded down.
constexpr int32_t tile_of(int32_t steps) { return steps >> tile_shift; }
// The middle of the tile in that column and row.
constexpr Point tile_centre(int32_t x, int32_t y) {
  return {tiles(x) + steps_per_tile / 2, tiles(y) + steps_per_tile / 2};
}

// Products widen first: in 32 bits a squared distance overflows past 181 tiles.
constexpr int64_t square(int32_t value) { return int64_t{value} * value; }
constexpr int64_t dot(Point a, Point b) { return int64_t{a.x} * b.x + int64_t{a.y} * b.y; }
constexpr int64_t cross(Point a, Point b) { return int64_t{a.x} * b.y - int64_t{a.y} * b.x; }
constexpr int64_t length_squared(Point v) { return dot(v, v); }
constexpr int64_t distance_squared(Point a, Point b) { return length_squared(a - b); }
// Whether two points are at most `radius` apart. It takes no root.
constexpr bool within(Point a, Point b, int32_t radius) { return distance_squared(a, b) <= square(radius); }
// Rounded down.
inline int32_t length(Point v) { return static_cast<int32_t>(floor_sqrt(static_cast<uint64_t>(length_squared(v)))); }
inline int32_t distance(Point a, Point b) { return length(a - b); }

// The direction of v at the given length (at most 2^16 steps), within 0.1% plus half a step on each axis.
// Zero stays zero. It takes no division or root, so every moving entity can afford it on every tick.
inline Point with_length(Point v, int32_t steps) {
  const auto squared = static_cast<uint64_t>(length_squared(v));
  if (squared == 0) return {};
  const int even_zeros = std::countl_zero(squared) & ~1;
  const int64_t factor = int64_t{detail::inverse_roots[(squared << even_zeros) >> 54U]} * steps;
  const int shift = 47 - even_zeros / 2;
  const auto scale = [&](int64_t part) {
    return static_cast<int32_t>((part * factor + (int64_t{1} << (shift - 1)) - (part < 0 ? 1 : 0)) >> shift);
  };
  return {scale(v.x), scale(v.y)};
}

// Shortens v to that length, if it is longer.
inline Point at_most(Point v, int32_t steps) { return length_squared(v) <= square(steps) ? v : with_length(v, steps); }

// A box that includes its edges. Empty until something is added.
struct Bounds {
  Point low = {1 << 30, 1 << 30};
  Point high = {-(1 << 30), -(1 << 30)};

  // Grows it to hold a point, or another box.
  void add(Point at) { add({at, at}); }
  void add(const Bounds& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
  }
  // A copy with a margin on every side.
  Bounds grown(int32_t margin) const { return {low - Point{margin, margin}, high + Point{margin, margin}}; }
  bool empty() const { return low.x > high.x; }
  bool contains(Point at) const { return overlaps({at, at}); }
  bool overlaps(const Bounds& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
  }
};

}  // namespace myriad
