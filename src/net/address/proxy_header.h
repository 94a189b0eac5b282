// The PROXY protocol, versions 1 and 2: a header in which a TCP proxy names its client, ahead of the client's bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace myriad::net {

inline constexpr size_t most_proxy_header_bytes = 4096;

struct ProxyHeader {
  enum class State : uint8_t { absent, partial, malformed, whole };

  State state = State::absent;
  size_t bytes = 0;
  std::string address = {};  // Canonical. Empty for a health check, or a client that has none.
};

// From the first bytes of a connection.
ProxyHeader read_proxy_header(std::string_view bytes);

}  // namespace myriad::net
