// Vectors of Fixed. Products are summed in 32.32 and rounded once; what does not fit saturates, and never wraps.
#pragma once

#include <cstdint>

#include "myriad/fixed/wide.h"
#include "myriad/rules.h"

namespace myriad {

// Two and three dimensions, with the usual operators.
struct Vec2 {
  Fixed x = {};
  Fixed y = {};

  constexpr bool operator==(const Vec2&) const = default;
  constexpr Vec2 operator-() const { return {-x, -y}; }
  constexpr Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
  constexpr Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
  constexpr Vec2 operator*(Fixed factor) const { return {x * factor, y * factor}; }
  constexpr Vec2 operator/(Fixed divisor) const { return {x / divisor, y / divisor}; }
  constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
  constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
};

struct Vec3 {
  Fixed x = {};
  Fixed y = {};
  Fixed z = {};

  constexpr bool operator==(const Vec3&) const = default;
  constexpr Vec3 operator-() const { return {-x, -y, -z}; }
  constexpr Vec3 operator+(Vec3 other) const { return {x + other.x, y + other.y, z + other.z}; }
  constexpr Vec3 operator-(Vec3 other) const { return {x - other.x, y - other.y, z - other.z}; }
  constexpr Vec3 operator*(Fixed factor) const { return {x * factor, y * factor, z * factor}; }
  constexpr Vec3 operator/(Fixed divisor) const { return {x / divisor, y / divisor, z / divisor}; }
  constexpr Vec3& operator+=(Vec3 other) { return *this = *this + other; }
  constexpr Vec3& operator-=(Vec3 other) { return *this = *this - other; }
};

// Dot and cross products. Those that return a `Wide` are exact unless they saturate.
constexpr Wide dot(Vec2 a, Vec2 b) { return Wide::product(a.x, b.x) + Wide::product(a.y, b.y); }
constexpr Wide dot(Vec3 a, Vec3 b) {
  // Only two products of 2^62 overflow, so in this order no partial sum saturates unless the whole does.
  const Wide x = Wide::product(a.x, b.x);
  const Wide y = Wide::product(a.y, b.y);
  const Wide z = Wide::product(a.z, b.z);
  return std::min(x, y) + z + std::max(x, y);
}

constexpr Wide cross(Vec2 a, Vec2 b) { return Wide::product(a.x, b.y) - Wide::product(a.y, b.x); }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {cross(Vec2{a.y, a.z}, Vec2{b.y, b.z}).to_fixed(), cross(Vec2{a.z, a.x}, Vec2{b.z, b.x}).to_fixed(),
          cross(Vec2{a.x, a.y}, Vec2{b.x, b.y}).to_fixed()};
}

constexpr Wide length_squared(Vec2 v) { return dot(v, v); }
constexpr Wide length_squared(Vec3 v) { return dot(v, v); }

// To the nearest 2^-16. Wide, because a diagonal can be longer than any Fixed.
Wide length(Vec3 v);
inline Wide length(Vec2 v) { return length(Vec3{v.x, v.y}); }

// Each part is within 0.51 / 2^16, however short v is. Zero stays zero.
Vec3 normalised(Vec3 v);
inline Vec2 normalised(Vec2 v) {
  const Vec3 unit = normalised(Vec3{v.x, v.y});
  return {unit.x, unit.y};
}

}  // namespace myriad
