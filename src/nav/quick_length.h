// The length of a vector without a division, for searches that measure millions of them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "myriad/fixed/point.h"

namespace myriad::nav {

// Entry i is 2^16 * sqrt(i).
extern const std::array<uint32_t, 1025> roots;

// Within half a step plus two parts in a million.
inline uint32_t quick_length(Point v) {
  const uint64_t squared = static_cast<uint64_t>(length_squared(v));
  const int even_zeros = std::countl_zero(squared | 1U) & ~1;
  const uint64_t scaled = squared << even_zeros;
  const uint64_t below = roots[scaled >> 54U];
  const uint64_t root = (below << 16U) + (roots[(scaled >> 54U) + 1] - below) * (scaled >> 38U & 0xFFFFU);
  return static_cast<uint32_t>(((root >> (4 + even_zeros / 2)) + 1) >> 1U);
}

}  // namespace myriad::nav
