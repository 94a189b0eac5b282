#include "net/reception.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "import/refusal.h"
#include "net/address.h"
#include "net/header_text.h"

namespace myriad::net {
namespace {

// A browser fetches the page over several sockets, and a refused client needs one to be told why.
bool room_for_socket(size_t sockets, size_t most_websockets) {
  return sockets < 16 || (sockets - 16) / 2 < most_websockets;
}

}  // namespace

size_t Reception::Tally::from(const std::string& address) const {
  const auto found = by_network.find(network_of(address));
  return found == by_network.end() ? 0 : found->second;
}

Seat Reception::Tally::seat(const std::string& address) {
  const auto entry = by_network.try_emplace(network_of(address)).first;
  ++entry->second;
  ++total;
  return {this, [entry](Tally* tally) {
            const std::scoped_lock lock(tally->mutex);
            --tally->total;
            if (--entry->second == 0) tally->by_network.erase(entry);
          }};
}

Reception::Reception(WebServerOptions options) : options_(std::move(options)), files_(options_.page_directory) {
  for (std::string& proxy : options_.trusted_proxies) {
    const auto address = canonical_address(proxy);
    if (!address) throw Refusal(fmt::format("trusted proxy {}: not an IP address", printable(proxy, 100)));
    proxy = *address;
  }
  for (std::string& origin : options_.allowed_origins) {
    if (origin != "*" && origin != "null" && origin.find("://") == std::string::npos) {
      throw Refusal(fmt::format("allowed origin {}: expected one like https://example.org", printable(origin, 100)));
    }
    origin = lowercase(origin);
    if (origin.ends_with('/')) origin.pop_back();
  }
}

Seat Reception::admit_socket(const std::string& peer) {
  const std::scoped_lock lock(sockets_.mutex);
  if (!room_for_socket(sockets_.total, options_.most_connections)) return {};
  const bool exempt = is_loopback(peer) || trusts(peer);
  if (!exempt && !room_for_socket(sockets_.from(peer), options_.most_connections_per_address)) return {};
  return sockets_.seat(peer);
}

std::variant<Response, Welcome> Reception::answer(const Request& request, const std::string& peer) {
  if (request.method != "GET" && request.method != "HEAD") {
    Response response = plain_response(405, "Only GET and HEAD are served.");
    response.headers = "Allow: GET, HEAD\r\n";
    return response;
  }
  if (request.path == "/ws") return upgrade(request, peer);
  try {
    for (const auto& [start, fetch] : options_.downloads) {
      if (!request.path.starts_with(start)) continue;
      auto bytes = fetch(request.path.substr(start.size()));
      if (!bytes) return plain_response(404, "There is no such file; it may have been removed to make room.");
      return Response{.content_type = "application/octet-stream", .body = std::move(bytes)};
    }
    const auto route = options_.routes.find(request.path);
    if (route == options_.routes.end()) return files_.answer(request);
    Reply reply = route->second();
    return Response{.status = reply.status,
                    .content_type = std::move(reply.content_type),
                    .body = std::make_shared<const std::string>(std::move(reply.body))};
  } catch (const std::exception& error) {
    // The cause may name local paths, so it is for the operator only.
    fmt::print(stderr, "cannot serve {}: {}\n", printable(request.path, 200), printable(error.what(), 400));
    return plain_response(500, "The server could not produce this page; its log says why.");
  }
}

std::variant<Response, Welcome> Reception::upgrade(const Request& request, const std::string& peer) {
  const auto offered = split_list(request.subprotocols);
  const auto chosen = std::ranges::find_first_of(offered, options_.subprotocols);
  if (!request.upgrade || chosen == offered.end()) {
    std::string message = "Open /ws as a WebSocket with one of these subprotocols:";
    for (const std::string& name : options_.subprotocols) message.append(" ").append(name);
    return plain_response(400, message);
  }
  if (!allows_origin(request)) {
    return plain_response(403,
                          fmt::format("Pages from {} may not connect: it is not among this server's allowed origins.",
                                      printable(request.origin, 200)));
  }
  const std::string address = client_address(request, peer);
  const bool direct_loopback = is_loopback(peer) && !request.forwarded;
  auto admitted = admit_connection(address, direct_loopback);
  if (auto* refusal = std::get_if<Response>(&admitted)) return std::move(*refusal);
  return Welcome{.subprotocol = std::string(*chosen),
                 .address = address,
                 .direct_loopback = direct_loopback,
                 .seat = std::get<Seat>(std::move(admitted))};
}

std::variant<Response, Seat> Reception::admit_connection(const std::string& address, bool direct_loopback) {
  const std::scoped_lock lock(connections_.mutex);
  if (connections_.total >= options_.most_connections) {
    return plain_response(503,
                          fmt::format("The server is full: its limit is {} connections.", options_.most_connections));
  }
  if (!(direct_loopback && options_.exempt_loopback) &&
      connections_.from(address) >= options_.most_connections_per_address) {
    return plain_response(429, fmt::format("Too many connections from {}: the limit is {}.", address,
                                           options_.most_connections_per_address));
  }
  return connections_.seat(address);
}

bool Reception::allows_origin(const Request& request) const {
  const std::string origin = lowercase(request.origin);
  const std::string host = lowercase(request.host);
  if (origin.empty() || origin == "http://" + host || origin == "https://" + host) return true;
  return std::ranges::any_of(options_.allowed_origins,
                             [&](const std::string& allowed) { return allowed == "*" || allowed == origin; });
}

bool Reception::trusts(const std::string& address) const {
  return std::ranges::count(options_.trusted_proxies, address) != 0;
}

// Each proxy appends its own peer, so whatever stands left of the last untrusted hop is only that hop's claim.
std::string Reception::client_address(const Request& request, const std::string& peer) const {
  std::string address = peer;
  for (auto hops = split_list(request.forwarded_for); !hops.empty() && trusts(address); hops.pop_back()) {
    const auto hop = canonical_address(hops.back());
    if (!hop) break;
    address = *hop;
  }
  return address;
}

}  // namespace myriad::net
