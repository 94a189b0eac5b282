#include "schema/bits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace myriad {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint64_t low_bits(uint64_t value, int count) {
  return count >= 64 ? value : value & ((uint64_t{1} << count) - 1);
}

}  // namespace

BitWriter BitWriter::marking() {
  BitWriter writer;
  writer.marking_ = true;
  return writer;
}

void BitWriter::mark(Mark added) {
  if (!marks_.empty() && marks_.back().at == added.at) marks_.pop_back();
  marks_.push_back(added);
}

void BitWriter::bits(uint64_t value, int count) {
  value = low_bits(value, count);
  pending_ |= value << pending_count_;
  const int total = pending_count_ + count;
  if (total >= 64) {
    bytes_.append(std::bit_cast<std::array<char, 8>>(pending_).data(), 8);
    pending_ = pending_count_ == 0 ? 0 : value >> (64 - pending_count_);
  }
  pending_count_ = total % 64;
}

void BitWriter::number(uint64_t value, int order) {
  const int extra = std::max(static_cast<int>(std::bit_width(value)) - order, 0);
  // Past the first size the top bit is always set, so it is left out.
  const int width = extra == 0 ? order : order + extra - 1;
  if (extra + width < 64) return bits((value << 1U | 1U) << extra, extra + 1 + width);
  bits(0, extra);
  bits(1, 1);
  bits(value, width);
}

void BitWriter::text(std::string_view value) {
  number(value.size(), 3);
  for (const char letter : value) bits(static_cast<unsigned char>(letter), 8);
}

void BitWriter::append(const BitWriter& other) {
  if (marking_) {
    for (const auto [at, context] : other.marks_) mark({size_bits() + at, context});
  }
  for (size_t at = 0; at < other.bytes_.size(); at += 8) {
    uint64_t word = 0;
    std::memcpy(&word, &other.bytes_[at], 8);
    bits(word, 64);
  }
  bits(other.pending_, other.pending_count_);
}

std::string BitWriter::take() {
  bytes_.append(std::bit_cast<std::array<char, 8>>(pending_).data(), static_cast<size_t>(pending_count_ + 7) / 8);
  pending_ = 0;
  pending_count_ = 0;
  marks_.clear();
  return std::exchange(bytes_, {});
}

uint64_t BitReader::bits(int count) {
  if (count == 0) return 0;
  if (static_cast<size_t>(count) > bits_left()) {
    fail("it is cut short");
    return 0;
  }
  if (source_ != nullptr) return source_->take(context_, std::exchange(begins_, false), count);
  const size_t first = position_ / 8;
  const int skip = static_cast<int>(position_ % 8);
  uint64_t word = 0;
  if (bytes_.size() - first >= 8) {
    std::memcpy(&word, &bytes_[first], 8);
  } else {
    std::memcpy(&word, &bytes_[first], bytes_.size() - first);
  }
  word >>= skip;
  if (skip + count > 64) word |= uint64_t{static_cast<unsigned char>(bytes_[first + 8])} << (64 - skip);
  position_ += static_cast<size_t>(count);
  return low_bits(word, count);
}

uint64_t BitReader::number(int order) {
  int extra = 0;
  while (!flag()) {
    if (++extra + order > 64) fail("a number is too long");
    if (!ok()) return 0;
  }
  if (extra == 0) return bits(order);
  return bits(order + extra - 1) | uint64_t{1} << (order + extra - 1);
}

uint64_t BitReader::number_up_to(uint64_t most, int order) {
  const uint64_t value = number(order);
  if (value > most) fail(std::to_string(value) + " is over the limit of " + std::to_string(most));
  return ok() ? value : 0;
}

size_t BitReader::count(size_t most, int order) {
  const auto value = static_cast<size_t>(number_up_to(most, order));
  if (value > bits_left()) fail("it is cut short");
  return ok() ? value : 0;
}

std::string BitReader::text(size_t most_bytes) {
  std::string value(count(most_bytes, 3), '\0');
  for (char& letter : value) letter = static_cast<char>(bits(8));
  return value;
}

void BitReader::fail(std::string_view reason) {
  if (ok()) error_ = reason;
  position_ = bytes_.size() * 8;
  source_ = nullptr;
}

bool BitReader::finish() {
  if (bits_left() >= 8 || bits(static_cast<int>(bits_left())) != 0) fail("it has extra bytes at the end");
  return ok();
}

}  // namespace myriad
