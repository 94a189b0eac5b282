#include "myriad/vectors.h"

#include <bit>

namespace myriad {
namespace {

// Unsigned, where three squares always fit.
uint64_t sum_of_squares(Vec3 v) {
  const auto squared = [](Fixed part) { return static_cast<uint64_t>(Wide::product(part, part).raw); };
  return squared(v.x) + squared(v.y) + squared(v.z);
}

}  // namespace

Wide length(Vec3 v) { return {static_cast<int64_t>(nearest_sqrt(sum_of_squares(v))) * Fixed::raw_one}; }

Vec3 normalised(Vec3 v) {
  const uint64_t squared = sum_of_squares(v);
  if (squared == 0) return {};
  // Scaled up first, so that a short vector's length has 32 good bits too.
  const int scale_bits = std::countl_zero(squared) / 2;
  const auto inverse = static_cast<int64_t>((uint64_t{1} << 61U) / floor_sqrt(squared << (2 * scale_bits)));
  const auto unit = [&](Fixed part) {
    return Fixed::from_raw(detail::shift_nearest(part.raw * inverse, 45 - scale_bits));
  };
  return {unit(v.x), unit(v.y), unit(v.z)};
}

}  // namespace myriad
