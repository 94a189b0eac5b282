// Bit streams, lowest bit first. A reader never runs past its input: it fails, and from then on returns zeros.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace myriad {

constexpr uint64_t zigzag(int64_t value) {
  return (static_cast<uint64_t>(value) << 1U) ^ static_cast<uint64_t>(value >> 63);
}
constexpr int64_t unzigzag(uint64_t value) { return static_cast<int64_t>((value >> 1U) ^ (0 - (value & 1U))); }

class BitWriter {
 public:
  // The low `count` bits of the value, 0 to 64 of them.
  void bits(uint64_t value, int count);
  bool flag(bool value) {
    bits(value ? 1 : 0, 1);
    return value;
  }
  // Any number, shorter when small: under 2^order takes order + 1 bits, and each doubling two more.
  void number(uint64_t value, int order = 0);
  void signed_number(int64_t value, int order = 0) { number(zigzag(value), order); }
  void text(std::string_view value);
  void append(const BitWriter& other);

  size_t size_bits() const { return bytes_.size() * 8 + static_cast<size_t>(pending_count_); }
  // Padded with zeros to a whole byte. Leaves the writer empty.
  std::string take();

 private:
  std::string bytes_;
  uint64_t pending_ = 0;
  int pending_count_ = 0;
};

class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

  uint64_t bits(int count);
  bool flag() { return bits(1) != 0; }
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

 private:
  size_t bits_left() const { return bytes_.size() * 8 - position_; }

  std::string_view bytes_;
  size_t position_ = 0;
  std::string error_;
};

}  // namespace myriad
