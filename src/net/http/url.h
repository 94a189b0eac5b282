// WebSocket addresses, checked so that every part is safe to put in a request.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace myriad::net {

struct Url {
  bool secure = false;
  std::string authority = {};  // As written, for the Host header.
  std::string host = {};       // Without the brackets of an IPv6 address.
  uint16_t port = 0;
  std::string target = {};
};

// Throws a Refusal.
Url parse_url(std::string_view text);

}  // namespace myriad::net
