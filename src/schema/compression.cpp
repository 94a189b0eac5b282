#include "schema/compression.h"

#include <algorithm>
#include <array>

namespace myriad {
namespace {

constexpr size_t tally_count = 4096;
constexpr uint32_t longest_context = 7;
constexpr uint32_t longest_counted = 31;
// How far a tally moves towards a bit, in 2^15ths, by how many it has seen. That makes it their mean, until it is full.
constexpr auto learning_steps = [] {
  std::array<int32_t, UINT8_MAX + 1> table{};
  for (size_t count = 0; count < table.size(); ++count) table[count] = (1 << 15) / static_cast<int32_t>(count + 2);
  return table;
}();

constexpr uint32_t quarter = uint32_t{1} << 30U;
constexpr uint32_t half = 2 * quarter;
// No bit is so certain that it costs less than this fraction of one.
constexpr size_t most_expansion = 4096;

// The last value of the range that stands for a one.
uint32_t split(uint32_t low, uint32_t high, uint32_t chance_of_one) {
  return low + static_cast<uint32_t>((uint64_t{high - low} * chance_of_one) >> BitModel::chance_bits);
}

// Doubles the range for as long as it lies within a half, and tells `shift` where that half began.
template <class Shift>
void widen(uint32_t& low, uint32_t& high, Shift shift) {
  while (high < half || low >= half || (low >= quarter && high < half + quarter)) {
    const uint32_t start = high < half ? 0 : low >= half ? half : quarter;
    shift(start);
    low = (low - start) << 1U;
    high = (high - start) << 1U | 1U;
  }
}

}  // namespace

void BitModel::begin(BitContext context) {
  tallies_.resize(tally_count);
  context_ = context;
  length_ = recent_ = 0;
}

uint32_t BitModel::chance_of_one() {
  // Far into a value, the bits before are mostly noise, and only the last two are looked at.
  const uint32_t before = length_ <= longest_context ? recent_ : recent_ & 3U;
  const uint32_t hash = subtopic(context_, before << 8U | length_);
  const auto check = static_cast<uint8_t>(hash >> 24U);
  asked_ = hash % tally_count;
  if (tallies_[asked_].check != check) {
    // Of two places, a newcomer takes the one that has seen less.
    const size_t other = asked_ ^ 1U;
    if (tallies_[other].check == check || tallies_[other].count < tallies_[asked_].count) asked_ = other;
    if (tallies_[asked_].check != check) tallies_[asked_] = {.check = check};
  }
  return std::max(uint32_t{tallies_[asked_].chance} >> (16U - chance_bits), 1U);
}

void BitModel::learn(bool bit) {
  Tally& tally = tallies_[asked_];
  tally.chance = static_cast<uint16_t>(tally.chance +
                                       (((bit ? UINT16_MAX : 0) - tally.chance) * learning_steps[tally.count] >> 15));
  if (tally.count < UINT8_MAX) ++tally.count;
  recent_ = recent_ << 1U | (bit ? 1U : 0U);
  length_ = std::min(length_ + 1, longest_counted);
}

void compress(BitWriter& out, BitModel& model, const BitWriter& plain) {
  uint32_t low = 0;
  uint32_t high = UINT32_MAX;
  size_t undecided = 0;
  const auto emit = [&](bool bit) {
    out.flag(bit);
    for (; undecided > 0; --undecided) out.flag(!bit);
  };
  auto mark = plain.marks().begin();
  model.begin(0);
  for (size_t at = 0; at < plain.size_bits(); ++at) {
    if (mark != plain.marks().end() && mark->at == at) model.begin((mark++)->context);
    const uint32_t middle = split(low, high, model.chance_of_one());
    const bool bit = plain.bit(at);
    model.learn(bit);
    (bit ? high : low) = bit ? middle : middle + 1;
    widen(low, high, [&](uint32_t start) {
      if (start == quarter) {
        ++undecided;
      } else {
        emit(start == half);
      }
    });
  }
  // Two more bits name a quarter inside the range, whatever follows them.
  ++undecided;
  emit(low >= quarter);
}

Decompressor::Decompressor(BitReader& in, BitModel& model) : in_(in), model_(model), plain_(*this) {
  for (size_t ahead = 0; ahead < 32; ++ahead) value_ = value_ << 1U | (in.peek(ahead) ? 1U : 0U);
  model_.begin(0);
}

uint64_t Decompressor::take(BitContext context, bool begins, int count) {
  if (begins) model_.begin(context);
  uint64_t bits = 0;
  for (int place = 0; place < count; ++place) {
    const uint32_t middle = split(low_, high_, model_.chance_of_one());
    const bool bit = value_ <= middle;
    model_.learn(bit);
    (bit ? high_ : low_) = bit ? middle : middle + 1;
    widen(low_, high_, [&](uint32_t start) {
      in_.flag();
      value_ = (value_ - start) << 1U | (in_.peek(31) ? 1U : 0U);
    });
    bits |= uint64_t{bit ? 1U : 0U} << place;
  }
  return bits;
}

size_t Decompressor::most_bits_left() const {
  return std::min(in_.bits_left(), SIZE_MAX / most_expansion) * most_expansion;
}

void Decompressor::finish() {
  if (!plain_.ok()) in_.fail(plain_.error());
  in_.bits(2);
}

}  // namespace myriad
