#include "myriad/fixed/quaternion.h"

#include <array>

namespace myriad {
namespace {

constexpr int64_t circle_one = int64_t{1} << circle_shift;
constexpr int64_t half_pi = 7244019458077122842;  // Times 2^62.
constexpr int series_terms = 10;

int32_t to_part(int64_t product) { return static_cast<int32_t>(shift_down(product, unit_shift)); }

// 1 - x^2 / (n (n + 1)) * (1 - x^2 / ((n + 2) (n + 3)) * ...), from n = First: the cosine, or the sine over x.
template <int First>
int64_t taylor_series(int64_t squared) {
  static constexpr auto inverses = [] {
    std::array<int64_t, series_terms> all{};
    for (int term = 0; term < series_terms; ++term) {
      const int n = First + 2 * (series_terms - 1 - term);
      all[static_cast<size_t>(term)] = circle_one / (n * (n + 1));
    }
    return all;
  }();
  int64_t sum = circle_one;
  for (const int64_t inverse : inverses)
    sum = circle_one - multiply_shift(multiply_shift(squared, inverse, circle_shift), sum, circle_shift);
  return sum;
}

}  // namespace

CirclePoint on_circle(uint64_t angle) {
  const uint64_t quarter = (angle + (uint64_t{1} << 61U)) >> 62U;
  const int64_t radians = multiply_shift(static_cast<int64_t>(angle - (quarter << 62U)), half_pi, circle_shift);
  const int64_t squared = multiply_shift(radians, radians, circle_shift);
  const int64_t cosine = taylor_series<1>(squared);
  const int64_t sine = multiply_shift(radians, taylor_series<2>(squared), circle_shift);
  const std::array<CirclePoint, 4> by_quarter = {{{cosine, sine}, {-sine, cosine}, {-cosine, -sine}, {sine, -cosine}}};
  return by_quarter[static_cast<size_t>(quarter)];
}

Quaternion Quaternion::operator*(const Quaternion& other) const {
  const int64_t a = w;
  const int64_t b = x;
  const int64_t c = y;
  const int64_t d = z;
  return {to_part(a * other.w - b * other.x - c * other.y - d * other.z),
          to_part(a * other.x + b * other.w + c * other.z - d * other.y),
          to_part(a * other.y - b * other.z + c * other.w + d * other.x),
          to_part(a * other.z + b * other.y - c * other.x + d * other.w)};
}

Quaternion normalised(int64_t w, int64_t x, int64_t y, int64_t z) {
  const uint64_t largest = std::max<uint64_t>(detail::magnitude(w), static_cast<uint64_t>(extent({x, y, z})));
  if (largest == 0) return {};
  const int spare = std::max(unit_shift - static_cast<int>(std::bit_width(largest)), 0);
  w <<= spare;
  const Long3 v = Long3{x, y, z} << spare;
  const int64_t inverse = circle_one / floor_sqrt(static_cast<uint64_t>(w * w + v.x * v.x + v.y * v.y + v.z * v.z));
  const auto part = [&](int64_t value) { return static_cast<int32_t>(shift_down(value * inverse, 32)); };
  return {part(w), part(v.x), part(v.y), part(v.z)};
}

Quaternion rotation_by(const Long3& turn) {
  // One tick's turn is small, and then three terms are enough and need no root.
  if (extent(turn) < unit_one / 8) {
    const int64_t half_squared = (turn.x * turn.x + turn.y * turn.y + turn.z * turn.z) >> (unit_shift + 2);
    const int64_t fourth = half_squared * half_squared >> unit_shift;
    const int64_t sine_over_angle = unit_one / 2 - half_squared / 12 + fourth / 240;
    return {static_cast<int32_t>(unit_one - half_squared / 2 + fourth / 24), to_part(turn.x * sine_over_angle),
            to_part(turn.y * sine_over_angle), to_part(turn.z * sine_over_angle)};
  }
  constexpr int64_t half_turns_per_radian = 1467945251641000613;  // 2^64 / (4 pi).
  const auto [axis, radians] = polar(turn);
  const CirclePoint half = on_circle(static_cast<uint64_t>(Int128{radians} * half_turns_per_radian >> unit_shift));
  const int64_t sine = shift_down(half.sine, circle_shift - unit_shift);
  return {static_cast<int32_t>(shift_down(half.cosine, circle_shift - unit_shift)), to_part(axis.x * sine),
          to_part(axis.y * sine), to_part(axis.z * sine)};
}

Quaternion turned(const Quaternion& facing, const Long3& turn) {
  if (turn == Long3{}) return facing;
  const Quaternion q = rotation_by(turn) * facing;
  const int64_t squared = int64_t{q.w} * q.w + int64_t{q.x} * q.x + int64_t{q.y} * q.y + int64_t{q.z} * q.z;
  // One step of Newton's method toward length 1.
  const int64_t factor = (3 * unit_one - shift_down(squared, unit_shift)) / 2;
  return {to_part(q.w * factor), to_part(q.x * factor), to_part(q.y * factor), to_part(q.z * factor)};
}

Quaternion facing_along(const Long3& direction) {
  if (direction.y == 0 && direction.z == 0) return direction.x < 0 ? Quaternion{0, 0, 0, unit_one} : Quaternion{};
  return normalised((unit_one + direction.x) / 2, 0, -direction.z / 2, direction.y / 2);
}

Long3 rotate(const Quaternion& rotation, const Long3& v) {
  const Long3 axis = {rotation.x, rotation.y, rotation.z};
  const Long3 twice = cross(axis, v * 2);
  return v + scaled(twice, rotation.w) + cross(axis, twice);
}

Long3 forward(const Quaternion& facing) {
  const int64_t w = facing.w;
  const int64_t x = facing.x;
  const int64_t y = facing.y;
  const int64_t z = facing.z;
  return Long3{unit_one, 0, 0} + (Long3{-y * y - z * z, x * y + w * z, x * z - w * y} >> (unit_shift - 1));
}

int64_t angle_between(const Quaternion& a, const Quaternion& b) {
  const Quaternion gap = a * b.inverse();
  return 2 * int64_t{floor_sqrt(
                 static_cast<uint64_t>(int64_t{gap.x} * gap.x + int64_t{gap.y} * gap.y + int64_t{gap.z} * gap.z))};
}

}  // namespace myriad
