// Inputs that reach every magnitude and every rim, and exact arithmetic to judge results by.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "myriad/fixed/random.h"

namespace myriad {

using Exact = __int128_t;

// Half are within two of a power of two, or of its negative.
template <class Integer>
Integer any_size(Random& random) {
  constexpr uint32_t bits = 8 * sizeof(Integer);
  const uint32_t shift = random.below(bits);
  if (random.chance(1, 2)) return static_cast<Integer>(static_cast<Integer>(random.next()) >> shift);
  const uint64_t near_power = (uint64_t{1} << shift) + random.below(5) - 2;
  return static_cast<Integer>(random.chance(1, 2) ? near_power : 0 - near_power);
}

template <class Integer>
Integer saturated(Exact value) {
  return static_cast<Integer>(
      std::clamp<Exact>(value, std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max()));
}

// Ties go away from zero.
inline Exact nearest_quotient(Exact numerator, Exact denominator) {
  return numerator / denominator + 2 * (numerator % denominator) / denominator;
}

inline bool is_nearest_root(Exact root, Exact value) {
  return value == 0 ? root == 0 : root * root - root < value && value <= root * root + root;
}

}  // namespace myriad
