// A range of IP addresses that share a prefix, as CIDR notation writes it.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "myriad/schema/result.h"

namespace myriad::net {

class AddressRange {
 public:
  // "192.0.2.7", "192.0.2.0/24", "2001:db8::/32" or "::ffff:192.0.2.0/120", which is the same as the second.
  // Bits after the prefix are dropped. The error quotes the text.
  static Result<AddressRange> parse(std::string_view text);

  // An IPv6 range, even ::/0, holds no IPv4 address.
  bool contains(const AddressRange& other) const;
  // False if the text is no address.
  bool contains(std::string_view address) const;
  // The /bits that holds this range, or this range if it is already wider.
  AddressRange prefix(unsigned bits) const;

  bool is_ipv4() const { return ipv4_; }
  bool is_single() const { return bits_ == address_bits(); }
  // The prefix's length: at most 32 for IPv4, and 128 for IPv6.
  unsigned bits() const { return bits_; }
  // One spelling for each range. A single address has no "/32" or "/128", so it equals its canonical_address.
  std::string text() const;

  std::strong_ordering operator<=>(const AddressRange&) const = default;

 private:
  AddressRange() = default;
  unsigned address_bits() const { return ipv4_ ? 32 : 128; }

  bool ipv4_ = false;
  std::array<uint8_t, 16> bytes_{};
  unsigned bits_ = 0;
};

}  // namespace myriad::net
