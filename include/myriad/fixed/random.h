// Counter-based randomness: a draw depends on its key and its position, never on what anyone else has drawn.
#pragma once

#include <cstdint>

#include "myriad/fixed/hash.h"

namespace myriad {

// A sequence of random numbers. Rules get one from `Turn::random`.
class Random {
 public:
  // Rules use the key (seed, tick, entity, purpose).
  template <class... Key>
  constexpr explicit Random(uint64_t seed, Key... key) : key_(hash_of(seed, key...)) {}

  // 64 random bits.
  constexpr uint64_t next() { return scramble(hash_step(key_, counter_++)); }

  // In [0, bound), with a bias under bound / 2^32. Zero when bound is zero.
  constexpr uint32_t below(uint32_t bound) { return static_cast<uint32_t>(((next() >> 32U) * bound) >> 32U); }

  // In [low, high]; the span must be under 2^32.
  constexpr int32_t between(int32_t low, int32_t high) {
    return static_cast<int32_t>(low + int64_t{below(static_cast<uint32_t>(int64_t{high} - low + 1))});
  }

  // True `in` times out of `out_of`.
  constexpr bool chance(uint32_t in, uint32_t out_of) { return below(out_of) < in; }

 private:
  uint64_t key_;
  uint64_t counter_ = 0;
};

}  // namespace myriad
