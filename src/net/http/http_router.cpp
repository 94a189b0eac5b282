#include "net/http/http_router.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "base/refusal.h"
#include "base/text.h"
#include "net/address/address.h"
#include "net/http/header_text.h"

namespace myriad::net {
namespace {

constexpr double download_burst_seconds = 64;
// What each socket and each request counts for besides its bytes, since even an empty one takes time.
constexpr double bytes_for_a_request = 16 * 1024;

Response for_now(int status, std::string_view line) {
  Response response = plain_response(status, line);
  response.headers = "Retry-After: 5\r\n";
  return response;
}

Response server_full(size_t most_connections) {
  return for_now(503, fmt::format("The server is full: its limit is {} connections.", most_connections));
}

}  // namespace

HttpRouter::HttpRouter(WebServerOptions options)
    : options_(std::move(options)),
      access_(options_),
      files_(options_.page_directory),
      log_(options_.log),
      sockets_(options_.most_connections, options_.most_connections_per_address),
      downloads_(static_cast<double>(options_.download_bytes_per_second),
                 download_burst_seconds * static_cast<double>(options_.download_bytes_per_second)),
      connections_by_address_(options_.most_connections_per_address, options_.most_connections) {
  for (std::string& origin : options_.allowed_origins) {
    if (origin != "*" && origin != "null" && origin.find("://") == std::string::npos) {
      throw Refusal(fmt::format("allowed origin {}: expected one like https://example.org", printable(origin, 100)));
    }
    origin = lower_case(origin);
    if (origin.ends_with('/')) origin.pop_back();
  }
}

std::optional<Response> HttpRouter::admit_socket(const Peer& peer) {
  // Only a request can tell who is behind one of these.
  const bool undecided = is_loopback(peer.address) || trusts(peer.address);
  return charge(peer.socket, undecided ? "" : peer.address);
}

std::optional<Response> HttpRouter::charge(Connection socket, const std::string& address) {
  if (!sockets_.put(socket, address)) return for_now(429, fmt::format("Too many sockets are open from {}.", address));
  if (downloads_.take(address, steady_now(), bytes_for_a_request)) return {};
  return for_now(429, fmt::format("Too much has been fetched from {}: the limit is {} bytes a second.", address,
                                  options_.download_bytes_per_second));
}

std::optional<Connection> HttpRouter::displace_socket() {
  const size_t open_files = open_file_limit();
  const size_t most = SocketBudget(open_files, options_.most_connections).sockets;
  const std::optional<Connection> socket = sockets_.size() > most ? sockets_.eviction_candidate() : std::nullopt;
  if (!socket) return {};
  sockets_.remove(*socket);
  log_.warn("closing HTTP sockets to make room",
            fmt::format("the limit is {} sockets, with {} open files allowed", most, open_files));
  return socket;
}

std::variant<Response, Upgrade> HttpRouter::answer(const Request& request, const Peer& peer) {
  const Requester requester = access_.identify(request, peer);
  // A proxy's health checks come from the address that all its unnamed clients share.
  const bool free = request.path == "/healthz";
  const std::string limited = free ? "" : limited_address(requester.address, requester.local);
  if (auto refusal = free ? std::nullopt : charge(peer.socket, limited)) return std::move(*refusal);
  if (request.method != "GET" && request.method != "HEAD") {
    Response response = plain_response(405, "Only GET and HEAD are served.");
    response.headers = "Allow: GET, HEAD\r\n";
    return response;
  }
  if (request.path == "/ws") return upgrade(request, requester, peer.socket);
  const auto covers = [&](const std::string& start) { return request.path.starts_with(start); };
  if (std::ranges::any_of(options_.operators.paths, covers) && !access_.is_operator(request, requester)) {
    return plain_response(403,
                          "This is for the server's operator. Ask for it at localhost on the server's machine, or see "
                          "--metrics-allow and --metrics-token-file.");
  }
  Response response = fetch(request);
  downloads_.charge(limited, steady_now(), static_cast<double>(response.body->size()));
  return response;
}

Response HttpRouter::fetch(const Request& request) {
  try {
    for (const auto& [start, bytes_of] : options_.downloads) {
      if (!request.path.starts_with(start)) continue;
      auto bytes = bytes_of(request.path.substr(start.size()));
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
    log_.warn("cannot serve a page", fmt::format("{}: {}", printable(request.path, 200), printable(error.what(), 400)));
    return plain_response(500, "The server could not produce this page; its log says why.");
  }
}

std::variant<Response, Upgrade> HttpRouter::upgrade(const Request& request, const Requester& requester,
                                                    Connection socket) {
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
  if (requester.unnamed && !std::exchange(warned_of_proxy_, true)) {
    log_.warn("a proxy's clients all count as one address",
              fmt::format("{} does not name them, or is not a trusted proxy", requester.address));
  }
  const size_t open_files = open_file_limit();
  const size_t most = SocketBudget(open_files, options_.most_connections).websockets;
  if (sockets_.websockets() >= most) {
    log_.warn("refusing connections",
              most == options_.most_connections
                  ? fmt::format("the limit is {} connections", most)
                  : fmt::format("a limit of {} open files leaves room for {} connections; raise it with ulimit -n or "
                                "LimitNOFILE",
                                open_files, most));
    return server_full(most);
  }
  {
    const std::scoped_lock lock(connections_mutex_);
    connections_by_address_.set_pool(most);
  }
  auto admitted = admit_connection(requester.address, requester.local);
  if (auto* refusal = std::get_if<Response>(&admitted)) return std::move(*refusal);
  sockets_.mark_websocket(socket);
  return Upgrade{.subprotocol = std::string(*chosen),
                 .address = requester.address,
                 .direct_loopback = requester.local,
                 .slot = std::get<ConnectionSlot>(std::move(admitted))};
}

std::variant<Response, ConnectionSlot> HttpRouter::admit_connection(const std::string& address, bool direct_loopback) {
  const std::scoped_lock lock(connections_mutex_);
  if (connections_ >= options_.most_connections) return server_full(options_.most_connections);
  const std::string limited = limited_address(address, direct_loopback);
  if (const auto limit = connections_by_address_.limit_met(limited))
    return for_now(429, fmt::format("Too many connections from {}: the limit is {}.", limit->range, limit->most));
  ++connections_;
  connections_by_address_.add(limited);
  return ConnectionSlot(this, [limited](HttpRouter* self) {
    const std::scoped_lock leaving(self->connections_mutex_);
    --self->connections_;
    self->connections_by_address_.remove(limited);
  });
}

bool HttpRouter::allows_origin(const Request& request) const {
  const std::string origin = lower_case(request.origin);
  const std::string host = lower_case(request.host);
  if (origin.empty() || origin == "http://" + host || origin == "https://" + host) return true;
  return std::ranges::any_of(options_.allowed_origins,
                             [&](const std::string& allowed) { return allowed == "*" || allowed == origin; });
}

}  // namespace myriad::net
