#include "net/address/access.h"

#include <fmt/core.h>
#include <sodium.h>

#include <algorithm>

#include "base/refusal.h"
#include "base/text.h"
#include "net/address/address.h"
#include "net/http/header_text.h"

namespace myriad::net {
namespace {

// A single address may have brackets, a port or a zone, which are dropped.
Result<AddressRange> read_listed_range(std::string_view text) {
  text = trimmed(text);
  const auto single = text.find('/') == std::string_view::npos ? canonical_address(text) : std::nullopt;
  return AddressRange::parse(single ? *single : text);
}

std::vector<AddressRange> ranges_in(const std::vector<std::string>& texts, std::string_view purpose) {
  std::vector<AddressRange> ranges;
  for (const std::string& text : texts) {
    const auto range = read_listed_range(text);
    if (!range) throw Refusal(fmt::format("{}: {}", purpose, range.error()));
    ranges.push_back(*range);
  }
  return ranges;
}

bool any_contains(const std::vector<AddressRange>& ranges, const std::string& address) {
  const auto single = AddressRange::parse(address);
  return single && std::ranges::any_of(ranges, [&](const AddressRange& range) { return range.contains(*single); });
}

// Where the port starts in "host:port", or the end if there is none.
size_t port_colon(std::string_view authority) {
  const size_t colon = authority.rfind(':');
  return colon == std::string_view::npos || authority.ends_with(']') ? authority.size() : colon;
}

bool names_this_machine(std::string_view authority) {
  const std::string host = lower_case(authority.substr(0, port_colon(authority)));
  if (const auto address = canonical_address(host))
    return is_loopback(*address) || address == "0.0.0.0" || address == "::";
  return host == "localhost" || host == "localhost." || host.ends_with(".localhost");
}

// A forwarder's clients name the forwarder, which has another host or another port.
bool is_addressed_directly(const Request& request, uint16_t server_port) {
  const std::string_view host = request.host;
  const size_t colon = port_colon(host);
  if (colon != host.size() && number_in<uint16_t>(host.substr(colon + 1)) != server_port) return false;
  const size_t scheme_end = request.origin.find("://");
  return names_this_machine(host) &&
         (scheme_end == std::string::npos || names_this_machine(request.origin.substr(scheme_end + 3)));
}

}  // namespace

Access::Access(const WebServerOptions& options)
    : proxies_(ranges_in(options.trusted_proxies, "trusted proxy")),
      operators_(ranges_in(options.operators.ranges, "range allowed to read metrics")),
      token_(options.operators.token) {}

bool Access::trusts(const std::string& address) const { return any_contains(proxies_, address); }

Requester Access::identify(const Request& request, const Peer& peer) const {
  Requester requester = {.address = peer.address, .unnamed = peer.proxied ? peer.anonymous : request.forwarded};
  // Each proxy appends its own peer, so whatever stands left of the last untrusted hop is only that hop's claim.
  for (auto hops = split_list(request.forwarded_for); !hops.empty() && !peer.anonymous && trusts(requester.address);
       hops.pop_back()) {
    const auto hop = canonical_address(hops.back());
    if (!hop) break;
    requester = {*hop};
  }
  if (is_loopback(peer.address) && !peer.proxied && !request.forwarded) {
    requester.local = is_addressed_directly(request, peer.server_port) && !peer.is_forwarder();
    requester.unnamed = !requester.local;
  }
  return requester;
}

bool Access::is_operator(const Request& request, const Requester& requester) const {
  if (!requester.unnamed && any_contains(operators_, requester.address)) return true;
  if (token_.empty()) return requester.local;
  const std::vector<std::string_view> words = words_of(request.authorization, 3);
  return words.size() == 2 && lower_case(words[0]) == "bearer" && words[1].size() == token_.size() &&
         sodium_memcmp(words[1].data(), token_.data(), token_.size()) == 0;
}

}  // namespace myriad::net
