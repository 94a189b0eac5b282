// Three 64-bit integers, in whatever unit the caller chooses. Rounding is to the nearest, with ties away from zero, so
// negating an argument negates the result exactly. Parts must stay within +-2^62.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "myriad/fixed/fixed.h"

namespace myriad {

using Int128 = __int128;

// Directions, fractions and quaternions have this many bits after the point.
inline constexpr int unit_shift = 30;
inline constexpr int64_t unit_one = int64_t{1} << unit_shift;

// value / 2^bits, to the nearest.
constexpr int64_t shift_down(int64_t value, int bits) { return bits == 0 ? value : detail::shift_nearest(value, bits); }

// a * b / 2^bits, for 1 to 126 bits.
constexpr int64_t multiply_shift(int64_t a, int64_t b, int bits) {
  const Int128 product = Int128{a} * b;
  return static_cast<int64_t>((product + (Int128{1} << (bits - 1)) - (product < 0 ? 1 : 0)) >> bits);
}

// a * b / divisor, toward zero.
constexpr int64_t multiply_divide(int64_t a, int64_t b, int64_t divisor) {
  return static_cast<int64_t>(Int128{a} * b / divisor);
}

// A vector in space.
struct Long3 {
  int64_t x = 0;
  int64_t y = 0;
  int64_t z = 0;

  constexpr bool operator==(const Long3&) const = default;
  constexpr Long3 operator+(const Long3& other) const { return {x + other.x, y + other.y, z + other.z}; }
  constexpr Long3 operator-(const Long3& other) const { return {x - other.x, y - other.y, z - other.z}; }
  constexpr Long3 operator-() const { return {-x, -y, -z}; }
  constexpr Long3 operator*(int64_t factor) const { return {x * factor, y * factor, z * factor}; }
  // Toward zero.
  constexpr Long3 operator/(int64_t divisor) const { return {x / divisor, y / divisor, z / divisor}; }
  constexpr Long3 operator<<(int bits) const { return {x << bits, y << bits, z << bits}; }
  constexpr Long3 operator>>(int bits) const { return {shift_down(x, bits), shift_down(y, bits), shift_down(z, bits)}; }
  constexpr Long3& operator+=(const Long3& other) { return *this = *this + other; }
  constexpr Long3& operator-=(const Long3& other) { return *this = *this - other; }

  template <class Describe>
  static void describe(Describe& vector) {
    constexpr int64_t most = int64_t{1} << 61;
    vector.field("x", &Long3::x).range(-most, most);
    vector.field("y", &Long3::y).range(-most, most);
    vector.field("z", &Long3::z).range(-most, most);
  }
};

// The largest part's size: within a factor of 1.74 of the length, and much cheaper.
constexpr int64_t extent(const Long3& v) {
  return static_cast<int64_t>(
      std::max(std::max(detail::magnitude(v.x), detail::magnitude(v.y)), detail::magnitude(v.z)));
}

constexpr Int128 dot(const Long3& a, const Long3& b) {
  return Int128{a.x} * b.x + Int128{a.y} * b.y + Int128{a.z} * b.z;
}
// Whether two points are at most `radius` apart, exactly.
constexpr bool within(const Long3& a, const Long3& b, int64_t radius) {
  const Long3 gap = a - b;
  return extent(gap) <= radius && dot(gap, gap) <= Int128{radius} * radius;
}

// Clamps each part to that size.
constexpr Long3 boxed(const Long3& v, int64_t most) {
  if (extent(v) <= most) [[likely]] {
    return v;
  }
  return {std::clamp(v.x, -most, most), std::clamp(v.y, -most, most), std::clamp(v.z, -most, most)};
}

// By a fraction, or anything else with `unit_shift` bits after the point.
constexpr Long3 scaled(const Long3& v, int64_t factor) {
  return {multiply_shift(v.x, factor, unit_shift), multiply_shift(v.y, factor, unit_shift),
          multiply_shift(v.z, factor, unit_shift)};
}

// How far v goes in a direction, in v's unit.
constexpr int64_t along(const Long3& v, const Long3& direction) {
  const Int128 product = dot(v, direction);
  return static_cast<int64_t>((product + unit_one / 2 - (product < 0 ? 1 : 0)) >> unit_shift);
}

// In v's unit.
constexpr Long3 cross(const Long3& direction, const Long3& v) {
  const auto part = [](int64_t a, int64_t b, int64_t c, int64_t d) {
    return multiply_shift(a, b, unit_shift) - multiply_shift(c, d, unit_shift);
  };
  return {part(direction.y, v.z, direction.z, v.y), part(direction.z, v.x, direction.x, v.z),
          part(direction.x, v.y, direction.y, v.x)};
}

// Both within 4 parts in 10^9, and the length within one unit more. Zero has no direction.
struct Polar {
  Long3 direction;
  int64_t length = 0;
};

// Splits v into a direction, whose length is `unit_one`, and a length.
inline Polar polar(const Long3& v) {
  const int excess = static_cast<int>(std::bit_width(static_cast<uint64_t>(extent(v)))) - unit_shift;
  if (excess == -unit_shift) return {};
  const Long3 fitted = excess > 0 ? v >> excess : v << -excess;
  const int64_t size =
      floor_sqrt(static_cast<uint64_t>(fitted.x * fitted.x + fitted.y * fitted.y + fitted.z * fitted.z));
  const int64_t inverse = (int64_t{1} << 62) / size;
  return {(fitted * inverse) >> 32, excess > 0 ? size << excess : shift_down(size, -excess)};
}

// These five are as exact as `polar`. `at_most` shortens v only if it is longer.
inline int64_t length(const Long3& v) { return polar(v).length; }
inline int64_t distance(const Long3& a, const Long3& b) { return length(a - b); }
inline Long3 direction_of(const Long3& v) { return polar(v).direction; }
inline Long3 with_length(const Long3& v, int64_t size) { return scaled(direction_of(v), size); }
inline Long3 at_most(const Long3& v, int64_t size) { return within(v, {}, size) ? v : with_length(v, size); }

// Within 2 parts in 10^9, and exact below 2^64. The value must not be negative.
inline int64_t wide_sqrt(Int128 value) {
  const int half_excess = (static_cast<int>(std::bit_width(static_cast<uint64_t>(value >> 64))) + 1) / 2;
  return int64_t{floor_sqrt(static_cast<uint64_t>(value >> (2 * half_excess)))} << half_excess;
}

}  // namespace myriad
