// Rotations, as unit quaternions with 30 bits after the point. Axes are right-handed.
#pragma once

#include <cstdint>

#include "myriad/fixed/long3.h"

namespace myriad {

// By default, no rotation.
struct Quaternion {
  int32_t w = unit_one;
  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;

  constexpr bool operator==(const Quaternion&) const = default;
  constexpr Quaternion inverse() const { return {w, -x, -y, -z}; }
  // The other first, then this.
  Quaternion operator*(const Quaternion& other) const;

  template <class Describe>
  static void describe(Describe& rotation) {
    constexpr int64_t most = unit_one + (unit_one >> 10);
    rotation.field("w", &Quaternion::w).range(-most, most);
    rotation.field("x", &Quaternion::x).range(-most, most);
    rotation.field("y", &Quaternion::y).range(-most, most);
    rotation.field("z", &Quaternion::z).range(-most, most);
  }
};

// From four parts of any one scale up to 2^30. All zeros give no rotation.
Quaternion normalised(int64_t w, int64_t x, int64_t y, int64_t z);

// About the vector, by its length in radians with 30 bits after the point. Within 10^-8 radians.
Quaternion rotation_by(const Long3& turn);
// Turned further by such a vector, in the world's axes. Rounding does not build up in its length.
Quaternion turned(const Quaternion& facing, const Long3& turn);
// The smallest rotation that takes the x axis to a direction.
Quaternion facing_along(const Long3& direction);

// Turns v. Within 10^-8 of its length, plus 3 units.
Long3 rotate(const Quaternion& rotation, const Long3& v);
// The x axis, rotated: a body's nose.
Long3 forward(const Quaternion& facing);
// Twice the sine of half the angle between two rotations, which is about the angle in radians while it is small.
int64_t angle_between(const Quaternion& a, const Quaternion& b);

// A point on the unit circle with 62 bits after the point, within 10^-17. A whole turn is 2^64.
struct CirclePoint {
  int64_t cosine = 0;
  int64_t sine = 0;
};
inline constexpr int circle_shift = 62;
CirclePoint on_circle(uint64_t angle);

}  // namespace myriad
