// The 32.32 scalar, which rounds and saturates as Fixed does. It holds any product of two Fixed exactly.
// Only its division uses 128-bit arithmetic, which is slow in WebAssembly.
#pragma once

#include <compare>
#include <cstdint>
#include <limits>

#include "myriad/fixed/fixed.h"

namespace myriad {

// A number in units of 2^-32.
struct Wide {
  static constexpr int fraction_bits = 32;
  static constexpr int64_t raw_one = int64_t{1} << fraction_bits;

  int64_t raw = 0;

  static constexpr Wide lowest() { return {std::numeric_limits<int64_t>::min()}; }
  static constexpr Wide highest() { return {std::numeric_limits<int64_t>::max()}; }
  static constexpr Wide from_int(int32_t whole) { return {whole * raw_one}; }
  static constexpr Wide from_fixed(Fixed value) { return {int64_t{value.raw} * Fixed::raw_one}; }
  // Exact.
  static constexpr Wide product(Fixed a, Fixed b) { return {int64_t{a.raw} * b.raw}; }

  // Down to a whole number, and to the nearest `Fixed`.
  constexpr int32_t floor() const { return static_cast<int32_t>(raw >> fraction_bits); }
  constexpr Fixed to_fixed() const {
    constexpr int64_t far_outside = int64_t{1} << 62;
    return Fixed::from_raw(
        detail::shift_nearest(std::clamp(raw, -far_outside, far_outside), fraction_bits - Fixed::fraction_bits));
  }

  constexpr auto operator<=>(const Wide&) const = default;
  constexpr Wide operator-() const { return Wide{} - *this; }
  constexpr Wide operator+(Wide other) const {
    Wide sum;
    return __builtin_add_overflow(raw, other.raw, &sum.raw) ? end_of_range(raw < 0) : sum;
  }
  constexpr Wide operator-(Wide other) const {
    Wide difference;
    return __builtin_sub_overflow(raw, other.raw, &difference.raw) ? end_of_range(raw < 0) : difference;
  }
  constexpr Wide operator*(Wide other) const {
    constexpr uint64_t low = 0xffffffff;
    const uint64_t a = detail::magnitude(raw);
    const uint64_t b = detail::magnitude(other.raw);
    const bool negative = (raw ^ other.raw) < 0;
    // The high halves are at most 2^31, so the lower three products sum within 64 bits.
    const uint64_t rest =
        (a >> 32U) * (b & low) + (a & low) * (b >> 32U) + (((a & low) * (b & low) + (low + 1) / 2) >> 32U);
    const uint64_t whole = (a >> 32U) * (b >> 32U) + (rest >> 32U);
    if (whole >> 31U != 0) return end_of_range(negative);
    const auto size = static_cast<int64_t>(whole << 32U | (rest & low));
    return {negative ? -size : size};
  }
  Wide operator/(Wide other) const;
  constexpr Wide& operator+=(Wide other) { return *this = *this + other; }
  constexpr Wide& operator-=(Wide other) { return *this = *this - other; }
  constexpr Wide& operator*=(Wide other) { return *this = *this * other; }
  Wide& operator/=(Wide other) { return *this = *this / other; }

 private:
  static constexpr Wide end_of_range(bool negative) { return negative ? lowest() : highest(); }
};

constexpr Wide abs(Wide value) { return value.raw < 0 ? -value : value; }
// Zero for a negative value.
Wide sqrt(Wide value);

}  // namespace myriad
