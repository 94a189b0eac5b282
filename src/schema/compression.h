// Adaptive arithmetic coding of a bit stream whose writer has marked its contexts. The two ends each keep a model, and
// stay alike by seeing the same bits under the same contexts in the same order.
#pragma once

#include <cstdint>
#include <vector>

#include "schema/arithmetic.h"

namespace myriad {

// How often a one has come after the same few bits of the same context. It takes 16 KB from when it is first used.
class BitModel {
 public:
  void begin(BitContext context);

  template <class Coder>
  bool code(Coder& coder, bool bit) {
    bit = code_under(next_hash(), coder, bit);
    follow(bit);
    return bit;
  }
  // `plain` was made by `BitWriter::marking`.
  void code_all(ArithmeticEncoder& encoder, const BitWriter& plain);

 private:
  template <class Coder>
  bool code_under(uint32_t hash, Coder& coder, bool bit) {
    Tally& tally = tally_for(hash);
    bit = coder.code(tally.chance_of_one(), bit);
    tally.learn(bit);
    return bit;
  }
  uint32_t next_hash();
  Tally& tally_for(uint32_t hash);
  void follow(bool bit) { recent_ = recent_ << 1U | (bit ? 1U : 0U); }

  std::vector<Tally> tallies_;
  BitContext context_ = 0;
  uint32_t length_ = 0;
  uint32_t recent_ = 0;
};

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
  ArithmeticDecoder decoder_;
  BitReader plain_;
};

}  // namespace myriad
