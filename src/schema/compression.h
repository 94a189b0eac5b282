// Adaptive arithmetic coding of a bit stream whose writer has marked its contexts. The two ends each keep a model, and
// stay alike by seeing the same bits under the same contexts in the same order.
#pragma once

#include <cstdint>
#include <vector>

#include "schema/bits.h"

namespace myriad {

// How often a one has come after the same few bits of the same context. It takes 16 KB from when it is first used.
class BitModel {
 public:
  static constexpr int chance_bits = 12;

  void begin(BitContext context);
  // Never none, and never all. Call `learn` before asking again.
  uint32_t chance_of_one();
  void learn(bool bit);

 private:
  struct Tally {
    uint16_t chance = 1U << 15U;
    uint8_t count = 0;
    uint8_t check = 0;  // More of the context's hash.
  };

  std::vector<Tally> tallies_;
  size_t asked_ = 0;
  BitContext context_ = 0;
  uint32_t length_ = 0;
  uint32_t recent_ = 0;
};

// `plain` was made by `BitWriter::marking`.
void compress(BitWriter& out, BitModel& model, const BitWriter& plain);

// Reads what `compress` wrote, through `plain`. Nothing else may read from `in` until `finish`.
class Decompressor : private BitSource {
 public:
  Decompressor(BitReader& in, BitModel& model);

  BitReader& plain() { return plain_; }
  // Leaves `in` just after the compressed bits, or fails it if `plain` has failed.
  void finish();

 private:
  uint64_t take(BitContext context, bool begins, int count) override;
  size_t most_bits_left() const override;

  BitReader& in_;
  BitModel& model_;
  BitReader plain_;
  uint32_t low_ = 0;
  uint32_t high_ = UINT32_MAX;
  uint32_t value_ = 0;
};

}  // namespace myriad
