// Exact integer square roots, without a division or a loop.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace myriad {

namespace detail {
// Entry i is 2^20 / sqrt(i + 1/2), used from 256 up.
extern const std::array<uint16_t, 1024> inverse_roots;
}  // namespace detail

// The largest root with root * root <= value.
inline uint32_t floor_sqrt(uint64_t value) {
  if (value == 0) return 0;
  const int even_zeros = std::countl_zero(value) & ~1;
  const uint64_t scaled = value << even_zeros;
  const uint64_t top = scaled >> 32U;
  // Two Newton steps take the table's 10 bits to 19 and then past 32. Both err low, so one check upward is enough.
  const uint64_t seed = detail::inverse_roots[scaled >> 54U];
  const uint64_t inverse = ((seed * (((uint64_t{3} << 62U) - top * seed * seed) >> 32U)) >> 16U) - 2;
  const uint64_t rough = (top * inverse) >> 30U;
  const uint64_t root = (rough + ((((scaled - rough * rough) >> 16U) * inverse) >> 47U)) >> (even_zeros / 2);
  return static_cast<uint32_t>(root + (value - root * root > 2 * root ? 1 : 0));
}

// At most 2^32.
inline uint64_t nearest_sqrt(uint64_t value) {
  const uint64_t root = floor_sqrt(value);
  return root + (value - root * root > root ? 1 : 0);
}

}  // namespace myriad
