#include "net/http/url.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/refusal.h"
#include "base/text.h"

namespace myriad::net {

Url parse_url(std::string_view text) {
  constexpr size_t none = std::string_view::npos;
  constexpr size_t most_url_bytes = 8192;
  const auto refusal = [text](std::string_view cause) {
    return Refusal(fmt::format("{}: {}; expected a URL like ws://HOST:PORT/ws", printable(text, 200), cause));
  };
  if (text.size() > most_url_bytes) throw refusal(fmt::format("longer than {} bytes", most_url_bytes));
  if (std::ranges::any_of(text, [](unsigned char letter) { return letter <= ' ' || letter > '~'; })) {
    throw refusal("it holds a space, or a character outside printable ASCII");
  }
  const size_t scheme_end = text.find("://");
  const std::string scheme = lower_case(text.substr(0, scheme_end));
  if (scheme_end == none || (scheme != "ws" && scheme != "wss")) throw refusal("it must start with ws:// or wss://");

  const std::string_view rest = text.substr(0, text.find('#')).substr(scheme_end + 3);
  const std::string_view authority = rest.substr(0, rest.find_first_of("/?"));
  Url url{.secure = scheme == "wss", .authority = std::string(authority)};
  url.target = rest.substr(authority.size());
  if (!url.target.starts_with('/')) url.target.insert(0, 1, '/');
  if (authority.find('@') != none) throw refusal("a user name or password is not supported here");

  const bool bracketed = authority.starts_with('[');
  const size_t host_end = authority.find(bracketed ? ']' : ':');
  if (bracketed && host_end == none) throw refusal("the IPv6 address has no closing bracket");
  url.host = bracketed ? authority.substr(1, host_end - 1) : authority.substr(0, host_end);
  if (url.host.empty()) throw refusal("it has no host");

  const std::string_view port = authority.substr(url.host.size() + (bracketed ? 2 : 0));
  url.port = url.secure ? 443 : 80;
  if (!port.empty()) {
    const auto [end, error] = std::from_chars(port.begin() + 1, port.end(), url.port);
    if (port[0] != ':' || error != std::errc() || end != port.end() || url.port == 0) {
      throw refusal("the port must be a number from 1 to 65535");
    }
  }
  return url;
}

}  // namespace myriad::net
