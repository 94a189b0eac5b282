#include "net/address/address_range.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace myriad::net {

Result<AddressRange> AddressRange::parse(std::string_view text) {
  const auto error = [text](std::string_view cause) {
    return Error{fmt::format("\"{}\" {}", printable(text, 80), cause)};
  };
  const size_t slash = text.find('/');
  const std::string address(text.substr(0, slash));
  AddressRange range;
  range.ipv4_ = address.find(':') == std::string::npos;
  if (address.find('\0') != std::string::npos ||
      inet_pton(range.ipv4_ ? AF_INET : AF_INET6, address.c_str(), range.bytes_.data()) != 1) {
    return error("is not an IP address or a range, such as 192.0.2.7, 192.0.2.0/24 or 2001:db8::/48");
  }
  range.bits_ = range.address_bits();
  unsigned bits = range.bits_;
  if (slash != std::string_view::npos) {
    const auto [end, failure] = std::from_chars(text.data() + slash + 1, text.data() + text.size(), bits);
    if (failure != std::errc() || end != text.data() + text.size() || bits > range.bits_) {
      return error(fmt::format("must have a number from 0 to {} after its /", range.bits_));
    }
  }
  constexpr std::array<uint8_t, 12> mapped{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
  if (!range.ipv4_ && std::equal(mapped.begin(), mapped.end(), range.bytes_.begin())) {
    if (bits < 96) return error("is a mapped IPv4 range, so it must have a number from 96 to 128 after its /");
    std::copy_n(range.bytes_.begin() + mapped.size(), 4, range.bytes_.begin());
    std::fill(range.bytes_.begin() + 4, range.bytes_.end(), 0);
    range.ipv4_ = true;
    range.bits_ = 32;
    bits -= 96;
  }
  return range.prefix(bits);
}

bool AddressRange::contains(const AddressRange& other) const { return other.prefix(bits_) == *this; }

bool AddressRange::contains(std::string_view address) const {
  const auto other = parse(address);
  return other && contains(*other);
}

AddressRange AddressRange::prefix(unsigned bits) const {
  AddressRange wider = *this;
  wider.bits_ = std::min(bits, bits_);
  for (unsigned byte = wider.bits_ / 8; byte < wider.bytes_.size(); ++byte) {
    const unsigned kept = byte == wider.bits_ / 8 ? wider.bits_ % 8 : 0;
    wider.bytes_[byte] &= static_cast<uint8_t>(0xff00U >> kept);
  }
  return wider;
}

std::string AddressRange::text() const {
  std::array<char, INET6_ADDRSTRLEN> spelling{};
  const char* address = inet_ntop(ipv4_ ? AF_INET : AF_INET6, bytes_.data(), spelling.data(), spelling.size());
  return is_single() ? address : fmt::format("{}/{}", address, bits_);
}

}  // namespace myriad::net
