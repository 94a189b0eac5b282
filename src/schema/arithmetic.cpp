#include "schema/arithmetic.h"

#include <bit>

namespace myriad {
namespace {

constexpr size_t bits_ahead = 32;

// A stream gives a byte's lowest bit first, and a run must be able to end after its highest.
constexpr auto mirrored = [] {
  std::array<uint8_t, UINT8_MAX + 1> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    for (size_t bit = 0; bit < 8; ++bit) table[byte] |= static_cast<uint8_t>((byte >> bit & 1U) << (7 - bit));
  }
  return table;
}();

// This many name a place inside the range, whatever follows them.
int closing_bits(uint32_t range) { return std::countl_zero(range) + 2; }

}  // namespace

void ArithmeticEncoder::shift_byte() {
  if (low_ > UINT32_MAX) {
    for (auto byte = bytes_.rbegin(); ++*byte == 0;) ++byte;
  }
  bytes_.push_back(static_cast<uint8_t>(low_ >> 24U));
  low_ = (low_ & (detail::least_range - 1)) << 8U;
}

void ArithmeticEncoder::finish(BitWriter& out) {
  const int closing = closing_bits(range_);
  size_t bits = size_bits() + static_cast<size_t>(closing);
  low_ += UINT32_MAX >> closing;
  shift_byte();
  shift_byte();
  for (const uint8_t byte : bytes_) {
    const size_t count = std::min<size_t>(bits, 8);
    out.bits(mirrored[byte], static_cast<int>(count));
    bits -= count;
  }
}

ArithmeticDecoder::ArithmeticDecoder(BitReader& in) : in_(in) {
  for (size_t ahead = 0; ahead < bits_ahead; ahead += 8) value_ = value_ << 8U | mirrored[in.peek_byte(ahead)];
}

void ArithmeticDecoder::shift_byte() {
  value_ = value_ << 8U | mirrored[in_.peek_byte(bits_ahead)];
  in_.bits(8);
}

void ArithmeticDecoder::finish() { in_.bits(closing_bits(range_)); }

}  // namespace myriad
