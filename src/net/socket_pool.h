// The server's TCP sockets, and how many the process's limit on open files leaves room for. WebSockets may not take
// them all. The rest are for HTTP, where a newcomer displaces the oldest socket of the site that holds the most, so
// idle or half-open ones shut nobody out.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "net/address/address_limits.h"
#include "net/network.h"

namespace myriad::net {

size_t open_file_limit();
void raise_open_file_limit();

struct SocketBudget {
  SocketBudget(size_t open_files, size_t most_connections);

  size_t sockets;
  size_t websockets;
};

class SocketPool {
 public:
  SocketPool(size_t most_connections, size_t most_connections_per_address);

  // Adds the socket, or moves it to another address. False, with nothing changed, if that one has too many.
  // An empty address has no limit.
  bool put(Connection socket, const std::string& address);
  void mark_websocket(Connection socket);
  void remove(Connection socket);

  size_t size() const { return entries_.size(); }
  size_t websockets() const { return websockets_; }
  // The one to close to make room. Empty if all are WebSockets.
  std::optional<Connection> eviction_candidate() const;

 private:
  struct Entry {
    std::string address;
    bool websocket = false;
  };

  void set_displaceable(Connection socket, const std::string& address, bool displaceable);

  std::map<Connection, Entry> entries_;
  size_t websockets_ = 0;
  AddressCounts counts_;
  std::map<std::string, std::set<Connection>> displaceable_;  // By site, oldest first.
  // By how many they hold, and then by the age of their oldest.
  std::set<std::pair<ptrdiff_t, Connection>> ranking_;
};

}  // namespace myriad::net
