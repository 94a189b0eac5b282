// The 16.16 scalar. Every operation is defined for every input: results round to the nearest, with ties away from
// zero so that mirrored worlds stay mirrored, and stop at the ends of the range.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <limits>

#include "myriad/fixed/sqrt.h"

namespace myriad {

namespace detail {

constexpr uint64_t magnitude(int64_t value) {
  return value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
}

// value / 2^bits, for a value at least that far inside the range.
constexpr int64_t shift_nearest(int64_t value, int bits) {
  return (value + (int64_t{1} << (bits - 1)) + (value >> 63)) >> bits;
}

}  // namespace detail

// A number from -32,768 to just under 32,768, in units of 2^-16.
struct Fixed {
  static constexpr int fraction_bits = 16;
  static constexpr int32_t raw_one = 1 << fraction_bits;

  int32_t raw = 0;

  // The ends of the range.
  static constexpr Fixed lowest() { return {std::numeric_limits<int32_t>::min()}; }
  static constexpr Fixed highest() { return {std::numeric_limits<int32_t>::max()}; }
  // From units of 2^-16, and from a whole number.
  static constexpr Fixed from_raw(int64_t steps) {
    if (steps != static_cast<int32_t>(steps)) [[unlikely]] {
      return steps < 0 ? lowest() : highest();
    }
    return {static_cast<int32_t>(steps)};
  }
  static constexpr Fixed from_int(int32_t whole) { return from_raw(int64_t{whole} * raw_one); }
  // Dividing by zero gives the end of the range on the numerator's side, and 0 / 0 is 0.
  static constexpr Fixed ratio(int32_t numerator, int32_t denominator) {
    if (denominator == 0) [[unlikely]] {
      return from_raw(numerator * (int64_t{1} << 32));
    }
    const uint64_t divisor = detail::magnitude(denominator);
    const auto size = static_cast<int64_t>(((detail::magnitude(numerator) << fraction_bits) + divisor / 2) / divisor);
    const int64_t sign = (numerator ^ denominator) >> 31;
    return from_raw((size ^ sign) - sign);
  }

  // To a whole number: down, or to the nearest.
  constexpr int32_t floor() const { return raw >> fraction_bits; }
  constexpr int32_t round() const { return static_cast<int32_t>(detail::shift_nearest(raw, fraction_bits)); }

  constexpr auto operator<=>(const Fixed&) const = default;
  constexpr Fixed operator-() const { return from_raw(-int64_t{raw}); }
  constexpr Fixed operator+(Fixed other) const { return from_raw(int64_t{raw} + other.raw); }
  constexpr Fixed operator-(Fixed other) const { return from_raw(int64_t{raw} - other.raw); }
  constexpr Fixed operator*(Fixed other) const {
    return from_raw(detail::shift_nearest(int64_t{raw} * other.raw, fraction_bits));
  }
  constexpr Fixed operator/(Fixed other) const { return ratio(raw, other.raw); }
  constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
  constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
  constexpr Fixed& operator*=(Fixed other) { return *this = *this * other; }
  constexpr Fixed& operator/=(Fixed other) { return *this = *this / other; }
};

constexpr Fixed abs(Fixed value) { return value.raw < 0 ? -value : value; }

// Zero for a negative value.
inline Fixed sqrt(Fixed value) {
  return {static_cast<int32_t>(nearest_sqrt(static_cast<uint64_t>(std::max(value.raw, 0)) << Fixed::fraction_bits))};
}

}  // namespace myriad
