// Flags and numbers through an arithmetic coder, in either direction. Each call takes what a writer has to say and
// returns what was said, so a format is written once for both ends. A reader passes anything.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "myriad/fixed/point.h"
#include "schema/compression.h"

namespace myriad::protocol {

template <class Coder>
class SymbolCoder {
 public:
  static constexpr bool writes = std::is_same_v<Coder, ArithmeticEncoder>;

  SymbolCoder(Coder& coder, BitModel& model) : coder_(coder), model_(model) {}

  [[gnu::always_inline]] bool flag(Tally& tally, bool value) {
    value = coder_.code(tally.chance_of_one(), value);
    tally.learn(value);
    return value;
  }
  bool flag(BitContext context, bool value) {
    model_.begin(context);
    return model_.code(coder_, value);
  }
  // From 0 to the number of tallies.
  uint32_t unary(std::span<Tally> tallies, uint32_t value) {
    uint32_t said = 0;
    while (said < tallies.size() && flag(tallies[said], value > said)) ++said;
    return said;
  }
  // Bits that nothing predicts.
  uint64_t bits(int count, uint64_t value) {
    uint64_t said = 0;
    while (count-- > 0) said = said << 1U | (coder_.code(even_chance, (value >> count & 1U) != 0) ? 1U : 0U);
    return said;
  }

  // Below 2^40. Its width is modelled, and its top bits.
  uint64_t number(BitContext context, uint64_t value) {
    constexpr int widest = 40;
    constexpr int modelled_bits = 4;
    const int true_width = static_cast<int>(std::bit_width(value));
    int width = 0;
    model_.begin(context);
    while (width < widest && model_.code(coder_, true_width > width)) ++width;
    if (width < 2) return static_cast<uint64_t>(width);
    const int plain = std::max(width - 1 - (width > 2 * modelled_bits ? 1 : modelled_bits), 0);
    uint64_t said = 1;
    model_.begin(subtopic(context, static_cast<size_t>(width)));
    for (int place = width - 2; place >= plain; --place)
      said = said << 1U | (model_.code(coder_, (value >> place & 1U) != 0) ? 1U : 0U);
    return said << plain | bits(plain, value);
  }
  // Wraps, as the sum that it goes into does.
  int32_t signed_number(BitContext context, int64_t value) {
    return static_cast<int32_t>(unzigzag(number(context, zigzag(value))));
  }
  // Neither part is farther from zero than `most`.
  Point point(BitContext context, Point value, int32_t most) {
    const int32_t x = std::clamp(signed_number(context, value.x), -most, most);
    return {x, std::clamp(signed_number(context, value.y), -most, most)};
  }

 private:
  Coder& coder_;
  BitModel& model_;
};

}  // namespace myriad::protocol
