// Angles as fractions of a turn, which wrap exactly, and trigonometry from tables built with integers.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "myriad/fixed/fixed.h"

namespace myriad {

// Measured from the x axis toward the y axis.
struct Angle {
  static constexpr uint32_t raw_quarter = 1U << 30U;

  uint32_t raw = 0;  // 2^32 to the turn.

  // Both round to the nearest raw unit, and wrap.
  static constexpr Angle from_degrees(int32_t degrees) {
    const auto size = static_cast<uint32_t>((((detail::magnitude(degrees) % 360) << 32U) + 180) / 360);
    return {degrees < 0 ? 0 - size : size};
  }
  static constexpr Angle from_radians(Fixed radians) {
    constexpr int64_t turns_per_radian = 2734261102;  // Times 2^34.
    return {static_cast<uint32_t>(detail::shift_nearest(radians.raw * turns_per_radian, 18))};
  }

  // The short way round, from minus half a turn up to just under half.
  constexpr int32_t signed_raw() const { return static_cast<int32_t>(raw); }
  constexpr Fixed radians() const {
    constexpr int64_t radians_per_turn = 3373259426;  // Times 2^29.
    return {static_cast<int32_t>(detail::shift_nearest(signed_raw() * radians_per_turn, 45))};
  }

  constexpr bool operator==(const Angle&) const = default;
  constexpr Angle operator-() const { return {0 - raw}; }
  constexpr Angle operator+(Angle other) const { return {raw + other.raw}; }
  constexpr Angle operator-(Angle other) const { return {raw - other.raw}; }
  constexpr Angle& operator+=(Angle other) { return *this = *this + other; }
  constexpr Angle& operator-=(Angle other) { return *this = *this - other; }
};

namespace detail {

// A rising function at 1,024 even intervals. The last value is repeated, so that the far end needs no branch.
using Curve = std::array<uint32_t, 1026>;
extern const Curve sines;        // Over a quarter turn, times 2^30.
extern const Curve arctangents;  // Of 0 to 1, as raw angles.

// `position` runs from 0 to 2^30.
inline uint32_t interpolate(const Curve& curve, uint32_t position) {
  const uint32_t index = position >> 20U;
  const uint64_t rise = curve[index + 1] - curve[index];
  return curve[index] + static_cast<uint32_t>((rise * (position & 0xfffffU)) >> 20U);
}

// Negates where the mask is all ones. Signs are random in practice, so a branch would often be mispredicted.
constexpr uint32_t negate_if(int32_t mask, uint32_t value) {
  return (value ^ static_cast<uint32_t>(mask)) - static_cast<uint32_t>(mask);
}

}  // namespace detail

// Within 0.53 / 2^16, exact at quarter turns, and exactly symmetric.
inline Fixed sin(Angle angle) {
  const auto in_half_turn = static_cast<int32_t>(angle.raw << 1U);
  const uint32_t from_axis = detail::negate_if(in_half_turn >> 31, angle.raw << 1U) >> 1U;
  const uint32_t size = (detail::interpolate(detail::sines, from_axis) + (1U << 13U)) >> 14U;
  return {static_cast<int32_t>(detail::negate_if(angle.signed_raw() >> 31, size))};
}

inline Fixed cos(Angle angle) { return sin(angle + Angle{Angle::raw_quarter}); }

// Within 10^-7 radians, and exact on axes and diagonals. Zero at the origin. Any one scale will do for both parts.
inline Angle atan2(int32_t y, int32_t x) {
  const uint64_t across = detail::negate_if(x >> 31, static_cast<uint32_t>(x));
  const uint64_t up = detail::negate_if(y >> 31, static_cast<uint32_t>(y));
  if ((across | up) == 0) return {};
  const auto slope = static_cast<uint32_t>((std::min(across, up) << 30U) / std::max(across, up));
  const auto reflect_if = [](int32_t mask, uint32_t mirror, uint32_t raw) {
    return (static_cast<uint32_t>(mask) & mirror) + detail::negate_if(mask, raw);
  };
  const uint32_t in_quarter = reflect_if(-static_cast<int32_t>(up > across), Angle::raw_quarter,
                                         detail::interpolate(detail::arctangents, slope));
  return {detail::negate_if(y >> 31, reflect_if(x >> 31, 2 * Angle::raw_quarter, in_quarter))};
}

inline Angle atan2(Fixed y, Fixed x) { return atan2(y.raw, x.raw); }

}  // namespace myriad
