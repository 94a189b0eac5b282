#include "myriad/fixed/wide.h"

#include <algorithm>
#include <bit>

namespace myriad {

Wide Wide::operator/(Wide other) const {
  if (raw == 0) return {};
  const bool negative = (raw ^ other.raw) < 0;
  const uint64_t divisor = detail::magnitude(other.raw);
  if (divisor == 0) return end_of_range(negative);
  const __uint128_t size = ((__uint128_t{detail::magnitude(raw)} << fraction_bits) + divisor / 2) / divisor;
  if (size >> 63U != 0) return end_of_range(negative);
  return {negative ? -static_cast<int64_t>(size) : static_cast<int64_t>(size)};
}

// The root of raw * 2^32: that of its top 64 bits, then one Newton step for the rest.
Wide sqrt(Wide value) {
  if (value.raw <= 0) return {};
  const auto raw = static_cast<uint64_t>(value.raw);
  const int fitted_bits = std::min(std::countl_zero(raw) & ~1, Wide::fraction_bits);
  const int missing_bits = (Wide::fraction_bits - fitted_bits) / 2;
  const uint64_t top = raw << fitted_bits;
  const uint64_t rough = floor_sqrt(top);
  const uint64_t root = (rough << missing_bits) + ((top - rough * rough) << missing_bits) / (2 * rough);
  // Both terms wrap, but their true difference is small.
  const auto excess = static_cast<int64_t>((raw << Wide::fraction_bits) - root * root);
  const auto near = static_cast<int64_t>(root);
  return {near + (excess > near ? 1 : 0) - (excess <= -near ? 1 : 0)};
}

}  // namespace myriad
