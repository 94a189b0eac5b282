// Decides who may connect and what each request gets. It knows nothing of sockets.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <variant>
#include <vector>

#include "net/http.h"
#include "net/static_files.h"
#include "net/web_server.h"

namespace myriad::net {

// Counts toward the limits until its last copy goes, which must be before the Reception does.
using Seat = std::shared_ptr<const void>;

struct Welcome {
  std::string subprotocol = {};
  std::string address = {};
  bool direct_loopback = false;
  Seat seat = {};
};

class Reception {
 public:
  // Throws a Refusal for a malformed proxy address or origin.
  explicit Reception(WebServerOptions options);

  // Empty when there is no room for another socket from this peer.
  Seat admit_socket(const std::string& peer);
  std::variant<Response, Welcome> answer(const Request& request, const std::string& peer);
  // For a WebSocket or a UDP pass, or else why not. Any thread may ask.
  std::variant<Response, Seat> admit_connection(const std::string& address, bool direct_loopback);

 private:
  // Its user holds the mutex, which a Seat takes as it goes.
  struct Tally {
    std::mutex mutex;
    size_t total = 0;
    std::map<std::string, size_t> by_network;

    size_t from(const std::string& address) const;
    Seat seat(const std::string& address);
  };

  std::variant<Response, Welcome> upgrade(const Request& request, const std::string& peer);
  bool allows_origin(const Request& request) const;
  bool trusts(const std::string& address) const;
  std::string client_address(const Request& request, const std::string& peer) const;

  WebServerOptions options_;
  StaticFiles files_;
  Tally sockets_;
  Tally connections_;
};

}  // namespace myriad::net
