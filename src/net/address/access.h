// Works out who is behind a request, and whether they may see what is only for the operator.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "net/address/address_range.h"
#include "net/http/http.h"
#include "net/network.h"
#include "net/web_server.h"

namespace myriad::net {

// The other end of a socket.
struct Peer {
  std::string address;
  Connection socket = 0;
  uint16_t server_port = 0;
  bool proxied = false;    // A PROXY header came first, and gave the address if it had one.
  bool anonymous = false;  // That header had none.
  // It takes some work, so it is asked only when all else says that the peer is local.
  std::function<bool()> is_forwarder = [] { return false; };
};

struct Requester {
  std::string address;
  bool local = false;    // A program on this machine, which speaks for itself.
  bool unnamed = false;  // It came through a proxy, and the address is only the proxy's.
};

class Access {
 public:
  // Throws a Refusal for a malformed range.
  explicit Access(const WebServerOptions& options);

  bool trusts(const std::string& address) const;
  Requester identify(const Request& request, const Peer& peer) const;
  bool is_operator(const Request& request, const Requester& requester) const;

 private:
  std::vector<AddressRange> proxies_;
  std::vector<AddressRange> operators_;
  std::string token_;
};

}  // namespace myriad::net
