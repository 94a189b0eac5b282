#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "fixed/samples.h"
#include "myriad/fixed/angle.h"
#include "myriad/fixed/point.h"
#include "myriad/vectors.h"

namespace myriad {
namespace {

// A double's 53 bits are 20 more than any result here has.
constexpr double turn = 2 * std::numbers::pi;
constexpr double radians_per_raw = turn / 0x1p32;

Point any_point(Random& random) { return {any_size<int32_t>(random) / 4, any_size<int32_t>(random) / 4}; }
Vec3 any_vector(Random& random) {
  return {{any_size<int32_t>(random)}, {any_size<int32_t>(random)}, {any_size<int32_t>(random)}};
}

TEST(Point, DistancesAreExactAcrossTheLargestWorld) {
  EXPECT_EQ(distance(Point{0, 0}, {tiles(max_world_tiles), tiles(max_world_tiles)}), 379'625'062);
  Random random(1);
  for (int trial = 0; trial < 100'000; ++trial) {
    const Point a = any_point(random);
    const Point b = any_point(random);
    const Exact squared = (Exact{a.x} - b.x) * (Exact{a.x} - b.x) + (Exact{a.y} - b.y) * (Exact{a.y} - b.y);
    const Exact root = distance(a, b);
    ASSERT_TRUE(distance_squared(a, b) == squared && root * root <= squared && (root + 1) * (root + 1) > squared);
  }
}

TEST(Point, FarNeverLooksNear) {
  const Point gatherer = tile_centre(0, 0);
  const Point close = tile_centre(3, 4);
  for (int32_t power = tiles(8); power <= tiles(max_world_tiles); power *= 2) {
    for (int32_t offset = -300; offset <= 300; ++offset) {
      for (const Point away : {Point{power + offset, 0}, Point{power + offset, power}, Point{-power, power + offset}}) {
        ASSERT_GT(distance_squared(gatherer, gatherer + away), distance_squared(gatherer, close));
        ASSERT_GE(distance(gatherer, gatherer + away), power - 300);
        ASSERT_FALSE(within(gatherer, gatherer + away, tiles(5)));
      }
    }
  }
}

TEST(Point, WithLengthKeepsItsBoundAndMirrors) {
  Random random(2);
  for (int trial = 0; trial < 200'000; ++trial) {
    const Point v = any_point(random);
    const int32_t steps = random.between(0, 1 << random.below(17));
    const Point scaled = with_length(v, steps);
    const double factor = v == Point{} ? 0 : steps / std::hypot(v.x, v.y);
    ASSERT_NEAR(scaled.x, v.x * factor, std::abs(v.x * factor) / 1000 + 0.5) << v.x << ", " << v.y;
    ASSERT_NEAR(scaled.y, v.y * factor, std::abs(v.y * factor) / 1000 + 0.5) << v.x << ", " << v.y;
    ASSERT_EQ(with_length(-v, steps), -scaled);
  }
}

TEST(Vec, ProductsAndLengthsAreExactOrSaturate) {
  Random random(3);
  const auto times = [](Fixed a, Fixed b) { return Exact{a.raw} * b.raw; };
  for (int trial = 0; trial < 100'000; ++trial) {
    const Vec3 a = any_vector(random);
    const Vec3 b = any_vector(random);
    ASSERT_EQ(dot(a, b).raw, saturated<int64_t>(times(a.x, b.x) + times(a.y, b.y) + times(a.z, b.z)));
    ASSERT_EQ(dot(Vec2{a.x, a.y}, Vec2{b.x, b.y}).raw, saturated<int64_t>(times(a.x, b.x) + times(a.y, b.y)));
    ASSERT_EQ(cross(a, b).y.raw, saturated<int32_t>(nearest_quotient(times(a.z, b.x) - times(a.x, b.z), 65536)));
    ASSERT_TRUE(is_nearest_root(length(a).raw / 65536, times(a.x, a.x) + times(a.y, a.y) + times(a.z, a.z)));
  }
  const Fixed low = Fixed::lowest();
  EXPECT_EQ(length_squared(Vec3{low, low, low}), Wide::highest());
  EXPECT_EQ(dot(Vec3{low, low, low}, Vec3{low, low, Fixed::highest()}).raw, (int64_t{1} << 62) + (int64_t{1} << 31));
}

TEST(Vec, NormalisingKeepsItsBoundAtEverySize) {
  Random random(4);
  for (int trial = 0; trial < 100'000; ++trial) {
    const Vec3 v = any_vector(random);
    const double factor = v == Vec3{} ? 0 : 65536 / std::hypot(v.x.raw, v.y.raw, v.z.raw);
    const Vec3 unit = normalised(v);
    ASSERT_NEAR(unit.x.raw, v.x.raw * factor, 0.51);
    ASSERT_NEAR(unit.y.raw, v.y.raw * factor, 0.51);
    ASSERT_NEAR(unit.z.raw, v.z.raw * factor, 0.51);
  }
  EXPECT_EQ(normalised(Vec2{{3}, {-4}}), (Vec2{Fixed::ratio(3, 5), Fixed::ratio(-4, 5)}));
}

TEST(Angle, SineAndCosineKeepTheirBoundAndSymmetry) {
  for (uint64_t raw = 0; raw < uint64_t{1} << 32U; raw += 20011) {
    const Angle angle{static_cast<uint32_t>(raw)};
    ASSERT_NEAR(sin(angle).raw, 65536 * std::sin(angle.raw * radians_per_raw), 0.53);
    ASSERT_NEAR(cos(angle).raw, 65536 * std::cos(angle.raw * radians_per_raw), 0.53);
    ASSERT_EQ(sin(-angle), -sin(angle));
    ASSERT_EQ(cos(-angle), cos(angle));
  }
  EXPECT_EQ(sin(Angle::from_degrees(-90)), Fixed::from_int(-1));
  EXPECT_EQ(sin(Angle::from_degrees(180)), Fixed{});
  EXPECT_EQ(cos(Angle::from_degrees(780)), Fixed::ratio(1, 2));
}

TEST(Angle, ArctangentKeepsItsBoundAndIsExactOnAxesAndDiagonals) {
  Random random(5);
  for (int trial = 0; trial < 200'000; ++trial) {
    const auto y = any_size<int32_t>(random);
    const auto x = any_size<int32_t>(random);
    ASSERT_NEAR(std::remainder(atan2(y, x).raw * radians_per_raw - std::atan2(y, x), turn), 0, 1e-7) << y << ", " << x;
  }
  int32_t degrees = -45;
  for (const Point v : {Point{7, 0}, {7, 7}, {0, 7}, {-7, 7}, {-7, 0}, {-7, -7}, {0, -7}, {7, -7}}) {
    EXPECT_EQ(atan2(v.y, v.x), Angle::from_degrees(degrees += 45));
  }
  EXPECT_EQ(atan2(Fixed{}, Fixed{}), Angle{});
}

TEST(Angle, RadiansConvertWithinHalfAStep) {
  Random random(6);
  for (int trial = 0; trial < 50'000; ++trial) {
    const Fixed radians{any_size<int32_t>(random)};
    const Angle angle = Angle::from_radians(radians);
    ASSERT_NEAR(std::remainder(angle.raw * radians_per_raw - radians.raw / 65536.0, turn), 0, 0.5 / 65536);
    ASSERT_NEAR(angle.radians().raw, angle.signed_raw() * radians_per_raw * 65536, 0.501);
  }
}

TEST(Geometry, GivesTheSameBitsInEveryBuild) {
  Random random(7);
  uint64_t hash = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    const Vec3 v = any_vector(random);
    const Point scaled = with_length(any_point(random), 1000);
    const Angle angle = atan2(v.y, v.x);
    hash = hash_of(hash, scaled.x, scaled.y, angle.raw, sin(angle).raw, normalised(v).z.raw, (v.x / v.y * v.z).raw);
  }
  EXPECT_EQ(hash, 2068253392172192744U);
}

}  // namespace
}  // namespace myriad
