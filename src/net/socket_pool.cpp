#include "net/socket_pool.h"

#include <sys/resource.h>

#include <algorithm>

namespace myriad::net {
namespace {

// For the world's files, backups, the admin socket and NATS.
constexpr size_t descriptors_for_files = 64;
constexpr size_t descriptors_for_http = 64;

// A browser fetches the page over several sockets, and a refused client needs one to be told why.
size_t sockets_for(size_t websockets) { return 2 * websockets + 16; }

}  // namespace

size_t open_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

void raise_open_file_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

SocketBudget::SocketBudget(size_t open_files, size_t most_connections)
    : sockets(open_files - std::min(descriptors_for_files, open_files / 2)),
      websockets(sockets - std::min(descriptors_for_http, sockets / 4)) {
  sockets = std::min(sockets, sockets_for(most_connections));
  websockets = std::min(websockets, most_connections);
}

SocketPool::SocketPool(size_t most_connections, size_t most_connections_per_address)
    : counts_(sockets_for(most_connections_per_address), sockets_for(most_connections)) {}

bool SocketPool::put(Connection socket, const std::string& address) {
  const auto known = entries_.find(socket);
  if (known != entries_.end() && known->second.address == address) return true;
  if (counts_.limit_met(address)) return false;
  remove(socket);
  entries_[socket] = {address};
  counts_.add(address);
  set_displaceable(socket, address, true);
  return true;
}

void SocketPool::mark_websocket(Connection socket) {
  const auto entry = entries_.find(socket);
  if (entry == entries_.end() || std::exchange(entry->second.websocket, true)) return;
  ++websockets_;
  set_displaceable(socket, entry->second.address, false);
}

void SocketPool::remove(Connection socket) {
  const auto entry = entries_.extract(socket);
  if (!entry) return;
  counts_.remove(entry.mapped().address);
  if (entry.mapped().websocket) {
    --websockets_;
  } else {
    set_displaceable(socket, entry.mapped().address, false);
  }
}

std::optional<Connection> SocketPool::eviction_candidate() const {
  if (ranking_.empty()) return {};
  return ranking_.begin()->second;
}

void SocketPool::set_displaceable(Connection socket, const std::string& address, bool displaceable) {
  const auto site = displaceable_.try_emplace(site_of(address)).first;
  std::set<Connection>& sockets = site->second;
  const auto rank = [&] { return std::pair(-std::ssize(sockets), *sockets.begin()); };
  if (!sockets.empty()) ranking_.erase(rank());
  if (displaceable) {
    sockets.insert(socket);
  } else {
    sockets.erase(socket);
  }
  if (sockets.empty()) {
    displaceable_.erase(site);
  } else {
    ranking_.insert(rank());
  }
}

}  // namespace myriad::net
