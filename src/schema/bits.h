// Bit streams, lowest bit first. A reader never runs past its input: it fails, and from then on returns zeros.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace myriad {

constexpr uint64_t zigzag(int64_t value) {
  return (static_cast<uint64_t>(value) << 1U) ^ static_cast<uint64_t>(value >> 63);
}
constexpr int64_t unzigzag(uint64_t value) { return static_cast<int64_t>((value >> 1U) ^ (0 - (value & 1U))); }

// Tells apart the places in a format, such as a field of a record in a message. Only compression.h makes use of it.
// A reader must know it from the bits before, and from nothing else.
using BitContext = uint32_t;

constexpr BitContext subtopic(BitContext parent, size_t part) {
  const uint32_t mixed = (parent * 0x2F0B4C47U + static_cast<uint32_t>(part) + 1) * 0x9E3779B1U;
  return mixed ^ mixed >> 15U;
}

class BitWriter {
 public:
  struct Mark {
    size_t at = 0;
    BitContext context = 0;
  };

  // One that keeps what its bits are about.
  static BitWriter marking();

  // For the bits from here on.
  void about(BitContext context) {
    context_ = context;
    if (marking_) mark({size_bits(), context});
  }
  BitContext context() const { return context_; }

  // The low `count` bits of the value, 0 to 64 of them.
  void bits(uint64_t value, int count);
  bool flag(bool value) {
    if (pending_count_ == 63) [[unlikely]] {
      bits(value ? 1 : 0, 1);
    } else {
      pending_ |= uint64_t{value} << pending_count_++;
    }
    return value;
  }
  bool flag_about(BitContext context, bool value) {
    about(context);
    return flag(value);
  }
  // Any number, shorter when small: under 2^order takes order + 1 bits, and each doubling two more.
  void number(uint64_t value, int order = 0);
  void signed_number(int64_t value, int order = 0) { number(zigzag(value), order); }
  void text(std::string_view value);
  void append(const BitWriter& other);

  size_t size_bits() const { return bytes_.size() * 8 + static_cast<size_t>(pending_count_); }
  // Padded with zeros to a whole byte. Leaves the writer empty.
  std::string take();
  bool bit(size_t at) const {
    const size_t whole = bytes_.size() * 8;
    if (at >= whole) return (pending_ >> (at - whole) & 1U) != 0;
    return (static_cast<unsigned char>(bytes_[at / 8]) >> at % 8 & 1) != 0;
  }
  // At most one for each bit, in order.
  const std::vector<Mark>& marks() const { return marks_; }

 private:
  void mark(Mark added);

  std::string bytes_;
  uint64_t pending_ = 0;
  int pending_count_ = 0;
  bool marking_ = false;
  BitContext context_ = 0;
  std::vector<Mark> marks_;
};

// Bits that are worked out as they are asked for.
class BitSource {
 public:
  virtual ~BitSource() = default;
  virtual uint64_t take(BitContext context, bool begins, int count) = 0;
  virtual size_t most_bits_left() const = 0;
};

class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}
  explicit BitReader(BitSource& source) : source_(&source) {}

  // As the writer's, and at the same places.
  void about(BitContext context) {
    context_ = context;
    begins_ = true;
  }
  BitContext context() const { return context_; }

  uint64_t bits(int count);
  bool flag() {
    // A reader of a source has no bytes.
    if (position_ / 8 >= bytes_.size()) return bits(1) != 0;
    const bool value = (static_cast<unsigned char>(bytes_[position_ / 8]) >> position_ % 8 & 1) != 0;
    ++position_;
    return value;
  }
  bool flag_about(BitContext context) {
    about(context);
    return flag();
  }
  uint64_t number(int order = 0);
  int64_t signed_number(int order = 0) { return unzigzag(number(order)); }
  // A number that fails the read when it is over `most`.
  uint64_t number_up_to(uint64_t most, int order = 0);
  // How many items follow. Each takes at least a bit, so a forged count cannot reserve more than the input is worth.
  size_t count(size_t most = SIZE_MAX, int order = 0);
  std::string text(size_t most_bytes);

  // Keeps the first reason given.
  void fail(std::string_view reason);
  bool ok() const { return error_.empty(); }
  const std::string& error() const { return error_; }
  // Fails unless only padding is left.
  bool finish();
  size_t bits_left() const { return source_ != nullptr ? source_->most_bits_left() : bytes_.size() * 8 - position_; }
  // The eight bits that begin this far ahead. Those past the end are zero.
  uint8_t peek_byte(size_t ahead) const {
    const size_t at = position_ + ahead;
    const auto byte = [&](size_t index) { return index < bytes_.size() ? static_cast<uint8_t>(bytes_[index]) : 0U; };
    return static_cast<uint8_t>((byte(at / 8) | byte(at / 8 + 1) << 8U) >> at % 8);
  }

 private:
  std::string_view bytes_;
  size_t position_ = 0;
  std::string error_;
  BitSource* source_ = nullptr;
  BitContext context_ = 0;
  bool begins_ = false;
};

}  // namespace myriad
