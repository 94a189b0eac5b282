// Binary arithmetic coding. A run of coded bits can stand anywhere in a bit stream, and takes two bits to end.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "schema/bits.h"

namespace myriad {

// A chance is in 65,536ths.
inline constexpr uint32_t chance_bits = 16;
inline constexpr uint32_t even_chance = 1U << (chance_bits - 1);
// No bit is so certain that it costs less than about a 4,096th of one.
inline constexpr uint32_t least_chance = 16;

// How often a one has come in one context.
struct Tally {
  uint16_t chance = even_chance;
  uint8_t count = 0;
  uint8_t check = 0;  // For a hash table of tallies.

  uint32_t chance_of_one() const { return std::clamp<uint32_t>(chance, least_chance, UINT16_MAX + 1 - least_chance); }
  void learn(bool bit) {
    // In 2^15ths. These steps make the chance the mean of the bits, until the count is full.
    static constexpr auto steps = [] {
      std::array<int16_t, UINT8_MAX + 1> table{};
      for (size_t seen = 0; seen < table.size(); ++seen) table[seen] = static_cast<int16_t>((1U << 15U) / (seen + 2));
      return table;
    }();
    chance = static_cast<uint16_t>(chance + (((bit ? UINT16_MAX : 0) - chance) * steps[count] >> 15));
    count = static_cast<uint8_t>(count + (count < UINT8_MAX ? 1 : 0));
  }
};

namespace detail {

inline constexpr uint32_t least_range = 1U << 24U;

constexpr uint32_t share_of_one(uint32_t range, uint32_t chance) {
  return static_cast<uint32_t>(uint64_t{range} * chance >> chance_bits);
}

}  // namespace detail

// Its `code` and the decoder's both return the bit, so that one function can describe a format to both.
class ArithmeticEncoder {
 public:
  bool code(uint32_t chance_of_one, bool bit) {
    const uint32_t ones = detail::share_of_one(range_, chance_of_one);
    low_ += bit ? 0 : ones;
    range_ = bit ? ones : range_ - ones;
    for (; range_ < detail::least_range; range_ <<= 8U) shift_byte();
    return bit;
  }

  // To within a byte.
  size_t size_bits() const { return 8 * bytes_.size(); }
  void finish(BitWriter& out);

 private:
  void shift_byte();

  std::vector<uint8_t> bytes_;
  uint64_t low_ = 0;
  uint32_t range_ = UINT32_MAX;
};

// Nothing else may read from `in` until `finish`.
class ArithmeticDecoder {
 public:
  explicit ArithmeticDecoder(BitReader& in);

  bool code(uint32_t chance_of_one, bool /*unknown*/ = false) {
    const uint32_t ones = detail::share_of_one(range_, chance_of_one);
    const bool bit = value_ < ones;
    value_ -= bit ? 0 : ones;
    range_ = bit ? ones : range_ - ones;
    for (; range_ < detail::least_range; range_ <<= 8U) shift_byte();
    return bit;
  }

  // Leaves `in` just after the run, or fails it if the run was cut short.
  void finish();

 private:
  void shift_byte();

  BitReader& in_;
  uint32_t value_ = 0;
  uint32_t range_ = UINT32_MAX;
};

}  // namespace myriad
