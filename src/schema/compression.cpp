#include "schema/compression.h"

#include <algorithm>

namespace myriad {
namespace {

constexpr size_t tally_count = 4096;
constexpr uint32_t longest_context = 7;
constexpr uint32_t longest_counted = 31;
constexpr size_t most_expansion = (size_t{1} << chance_bits) / least_chance;

}  // namespace

void BitModel::begin(BitContext context) {
  tallies_.resize(tally_count);
  context_ = context;
  length_ = recent_ = 0;
}

uint32_t BitModel::next_hash() {
  // Far into a value, the bits before are mostly noise, and only the last two are looked at.
  const uint32_t before = length_ <= longest_context ? recent_ : recent_ & 3U;
  const uint32_t hash = subtopic(context_, before << 8U | length_);
  length_ = std::min(length_ + 1, longest_counted);
  return hash;
}

Tally& BitModel::tally_for(uint32_t hash) {
  const auto check = static_cast<uint8_t>(hash >> 24U);
  size_t place = hash % tally_count;
  if (tallies_[place].check != check) {
    // Of two places, a newcomer takes the one that has seen less.
    const size_t other = place ^ 1U;
    if (tallies_[other].check == check || tallies_[other].count < tallies_[place].count) place = other;
    if (tallies_[place].check != check) tallies_[place] = {.check = check};
  }
  return tallies_[place];
}

// A server with many clients has none of a model in its cache, so each batch's tallies are fetched together.
void BitModel::code_all(ArithmeticEncoder& encoder, const BitWriter& plain) {
  std::array<uint32_t, 256> hashes;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  auto mark = plain.marks().begin();
  begin(0);
  for (size_t first = 0; first < plain.size_bits(); first += hashes.size()) {
    const size_t count = std::min(hashes.size(), plain.size_bits() - first);
    for (size_t nth = 0; nth < count; ++nth) {
      if (mark != plain.marks().end() && mark->at == first + nth) begin((mark++)->context);
      hashes[nth] = next_hash();
      __builtin_prefetch(&tallies_[hashes[nth] % tally_count]);
      follow(plain.bit(first + nth));
    }
    for (size_t nth = 0; nth < count; ++nth) code_under(hashes[nth], encoder, plain.bit(first + nth));
  }
}

void compress(BitWriter& out, BitModel& model, const BitWriter& plain) {
  ArithmeticEncoder encoder;
  model.code_all(encoder, plain);
  encoder.finish(out);
}

Decompressor::Decompressor(BitReader& in, BitModel& model) : in_(in), model_(model), decoder_(in), plain_(*this) {
  model_.begin(0);
}

uint64_t Decompressor::take(BitContext context, bool begins, int count) {
  if (begins) model_.begin(context);
  uint64_t bits = 0;
  for (int place = 0; place < count; ++place) bits |= uint64_t{model_.code(decoder_, false) ? 1U : 0U} << place;
  return bits;
}

size_t Decompressor::most_bits_left() const {
  return std::min(in_.bits_left(), SIZE_MAX / most_expansion) * most_expansion;
}

void Decompressor::finish() {
  if (!plain_.ok()) in_.fail(plain_.error());
  decoder_.finish();
}

}  // namespace myriad
