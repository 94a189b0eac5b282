#include "net/address/address.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

namespace myriad::net {
namespace {

std::string spelled(int family, const void* bytes) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(family, bytes, text.data(), text.size());
}

}  // namespace

std::optional<std::string> canonical_address(std::string_view text) {
  if (text.starts_with('[')) text = text.substr(0, text.find(']')).substr(1);
  if (std::ranges::count(text, ':') == 1) text = text.substr(0, text.find(':'));
  const std::string bare(text.substr(0, text.find('%')));
  in6_addr address{};
  if (inet_pton(AF_INET, bare.c_str(), &address) == 1) return spelled(AF_INET, &address);
  if (inet_pton(AF_INET6, bare.c_str(), &address) != 1) return {};
  return IN6_IS_ADDR_V4MAPPED(&address) ? spelled(AF_INET, &address.s6_addr[12]) : spelled(AF_INET6, &address);
}

bool is_loopback(std::string_view address) { return address.starts_with("127.") || address == "::1"; }

std::string network_of(const std::string& address) {
  in6_addr bytes{};
  if (inet_pton(AF_INET6, address.c_str(), &bytes) != 1) return address;
  std::fill_n(&bytes.s6_addr[8], 8, 0);
  return spelled(AF_INET6, &bytes);
}

}  // namespace myriad::net
