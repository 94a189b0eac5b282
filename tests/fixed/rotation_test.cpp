#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "myriad/fixed/quaternion.h"
#include "myriad/fixed/random.h"

namespace myriad {
namespace {

Long3 any_long3(Random& random, int bits) {
  const auto part = [&] { return static_cast<int64_t>(random.next()) >> (64 - bits); };
  return {part(), part(), part()};
}

long double exact_length(const Long3& v) { return std::sqrt(static_cast<long double>(dot(v, v))); }

TEST(Long3, LengthsAndDirectionsHoldFromAStepToTheWidthOfSpace) {
  Random random(1);
  for (int trial = 0; trial < 4000; ++trial) {
    const Long3 v = any_long3(random, 2 + trial % 60);
    if (v == Long3{}) continue;
    const Polar found = polar(v);
    ASSERT_LE(std::abs(found.length - exact_length(v)), 1 + 4e-9L * exact_length(v));
    ASSERT_LE(std::abs(found.direction.x - v.x / exact_length(v) * unit_one), 4e-9L * unit_one);
    ASSERT_EQ(direction_of(-v), -found.direction);
  }
}

TEST(OnCircle, IsWithinTenToTheMinusSeventeen) {
  Random random(2);
  for (int trial = 0; trial < 4000; ++trial) {
    const uint64_t angle = trial < 16 ? static_cast<uint64_t>(trial) << 60U : random.next();
    const long double radians = std::ldexp(static_cast<long double>(angle), -63) * std::numbers::pi_v<long double>;
    const CirclePoint point = on_circle(angle);
    ASSERT_LE(std::abs(std::ldexp(static_cast<long double>(point.sine), -circle_shift) - std::sin(radians)), 1e-17L);
    ASSERT_LE(std::abs(std::ldexp(static_cast<long double>(point.cosine), -circle_shift) - std::cos(radians)), 1e-17L);
  }
}

TEST(Quaternion, RotatesAsRodriguesFormulaSays) {
  Random random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const Long3 twist = any_long3(random, 20 + trial % 14);
    const Long3 v = any_long3(random, 50);
    const long double angle = exact_length(twist) / unit_one;
    const long double kx = twist.x / exact_length(twist);
    const long double ky = twist.y / exact_length(twist);
    const long double kz = twist.z / exact_length(twist);
    const long double x = v.x * std::cos(angle) + (ky * v.z - kz * v.y) * std::sin(angle) +
                          kx * (kx * v.x + ky * v.y + kz * v.z) * (1 - std::cos(angle));
    ASSERT_LE(std::abs(rotate(rotation_by(twist), v).x - x), 4e-8L * exact_length(v)) << trial;
  }
}

TEST(Quaternion, KeepsItsLengthThroughHoursOfTurning) {
  Quaternion facing;
  for (int tick = 0; tick < 200'000; ++tick) facing = turned(facing, {31'000'000, -7'000'000, 12'345'678});
  EXPECT_LE(std::abs(length(forward(facing)) - unit_one), 16);
  EXPECT_LE(distance(forward(facing), rotate(facing, {unit_one, 0, 0})), 8);
}

TEST(Quaternion, FacesAlongAnyDirection) {
  Random random(4);
  for (int trial = 0; trial < 500; ++trial) {
    const Long3 direction = trial == 0 ? Long3{-unit_one, 0, 0} : direction_of(any_long3(random, 30));
    ASSERT_LE(distance(forward(facing_along(direction)), direction), unit_one / 1'000'000);
  }
}

}  // namespace
}  // namespace myriad
