// Decides who may connect and what each request gets. It does no I/O on sockets.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

#include "net/address/access.h"
#include "net/address/address_limits.h"
#include "net/http/http.h"
#include "net/http/static_files.h"
#include "net/socket_pool.h"
#include "net/throttled_log.h"
#include "net/web_server.h"

namespace myriad::net {

// Counts toward the limits until its last copy goes, which must be before the HttpRouter does.
using ConnectionSlot = std::shared_ptr<const void>;

struct Upgrade {
  std::string subprotocol = {};
  std::string address = {};
  bool direct_loopback = false;
  ConnectionSlot slot = {};
};

// For the I/O thread, but for `admit_connection`.
class HttpRouter {
 public:
  // Throws a Refusal for a malformed range or origin.
  explicit HttpRouter(WebServerOptions options);

  bool trusts(const std::string& address) const { return access_.trusts(address); }
  // For a new socket, and again once a PROXY header has named its client. Empty unless it must be turned away.
  std::optional<Response> admit_socket(const Peer& peer);
  // If there are too many sockets, the one that must be closed. It is counted no more.
  std::optional<Connection> displace_socket();
  void release_socket(Connection socket) { sockets_.remove(socket); }

  std::variant<Response, Upgrade> answer(const Request& request, const Peer& peer);
  // For a WebSocket or a UDP pass, or else why not. Any thread may ask.
  std::variant<Response, ConnectionSlot> admit_connection(const std::string& address, bool direct_loopback);

  ThrottledLog& log() { return log_; }

 private:
  std::string limited_address(const std::string& address, bool direct_loopback) const {
    return direct_loopback && options_.exempt_loopback ? "" : address;
  }
  std::optional<Response> charge(Connection socket, const std::string& address);
  Response fetch(const Request& request);
  std::variant<Response, Upgrade> upgrade(const Request& request, const Requester& requester, Connection socket);
  bool allows_origin(const Request& request) const;

  WebServerOptions options_;
  Access access_;
  StaticFiles files_;
  ThrottledLog log_;
  SocketPool sockets_;
  AddressRates downloads_;
  bool warned_of_proxy_ = false;

  std::mutex connections_mutex_;  // A ConnectionSlot takes it as it goes.
  size_t connections_ = 0;
  AddressCounts connections_by_address_;
};

}  // namespace myriad::net
