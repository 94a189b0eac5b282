#include "net/address/proxy_header.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "net/address/address.h"

namespace myriad::net {
namespace {

constexpr std::string_view text_signature = "PROXY ";
constexpr std::string_view binary_signature("\r\n\r\n\0\r\nQUIT\n", 12);

// "PROXY TCP4 192.0.2.1 192.0.2.2 50000 443\r\n"
ProxyHeader read_text_header(std::string_view bytes) {
  constexpr size_t longest_line = 107;
  const size_t end = bytes.substr(0, longest_line).find("\r\n");
  if (end == std::string_view::npos)
    return {bytes.size() < longest_line ? ProxyHeader::State::partial : ProxyHeader::State::malformed};
  const std::vector<std::string_view> words = words_of(bytes.substr(0, end), 7);
  if (words.size() >= 2 && words[1] == "UNKNOWN") return {ProxyHeader::State::whole, end + 2};
  if (words.size() != 6 || (words[1] != "TCP4" && words[1] != "TCP6") || !canonical_address(words[3]) ||
      !number_in<uint16_t>(words[4]) || !number_in<uint16_t>(words[5])) {
    return {ProxyHeader::State::malformed};
  }
  const auto source = canonical_address(words[2]);
  if (!source) return {ProxyHeader::State::malformed};
  return {ProxyHeader::State::whole, end + 2, *source};
}

// The signature, a version and command, a family, a length, then the addresses and ports and any extensions.
ProxyHeader read_binary_header(std::string_view bytes) {
  constexpr size_t fixed_bytes = 16;
  constexpr unsigned local_command = 0x20;
  constexpr unsigned proxy_command = 0x21;
  if (bytes.size() < fixed_bytes) return {ProxyHeader::State::partial};
  const auto byte = [&](size_t index) { return unsigned{static_cast<uint8_t>(bytes[index])}; };
  const size_t size = fixed_bytes + (byte(14) << 8U | byte(15));
  const unsigned family = byte(13) >> 4U;  // Unspecified, IPv4, IPv6 or Unix.
  if ((byte(12) != local_command && byte(12) != proxy_command) || family > 3 || size > most_proxy_header_bytes)
    return {ProxyHeader::State::malformed};
  if (bytes.size() < size) return {ProxyHeader::State::partial};
  if (byte(12) == local_command || family == 0 || family == 3) return {ProxyHeader::State::whole, size};
  if (size < fixed_bytes + (family == 1 ? 12 : 36)) return {ProxyHeader::State::malformed};
  in6_addr source{};
  std::copy_n(bytes.begin() + fixed_bytes, family == 1 ? 4 : 16, source.s6_addr);
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(family == 1 ? AF_INET : AF_INET6, &source, text.data(), text.size());
  return {ProxyHeader::State::whole, size, canonical_address(text.data()).value_or("")};
}

}  // namespace

ProxyHeader read_proxy_header(std::string_view bytes) {
  if (bytes.starts_with(text_signature)) return read_text_header(bytes);
  if (bytes.starts_with(binary_signature)) return read_binary_header(bytes);
  const bool may_follow = text_signature.starts_with(bytes) || binary_signature.starts_with(bytes);
  return {may_follow ? ProxyHeader::State::partial : ProxyHeader::State::absent};
}

}  // namespace myriad::net
