// IP addresses as text, with one spelling for each.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace myriad::net {

// Drops a port or zone, and unwraps IPv4 mapped into IPv6. Empty if the text is no address.
std::optional<std::string> canonical_address(std::string_view text);

// These take canonical addresses.
bool is_loopback(std::string_view address);
// What one subscriber controls: an IPv4 address, or an IPv6 /64.
std::string network_of(const std::string& address);

}  // namespace myriad::net
