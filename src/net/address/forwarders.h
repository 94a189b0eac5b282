// Asks Linux which program is at the other end of a loopback connection. It knows ssh, socat and the usual proxies and
// tunnels by name, so what their clients write in a request cannot make them look local.
#pragma once

#include <chrono>
#include <functional>
#include <map>

namespace myriad::net {

class Forwarders {
 public:
  // Given our own end. False if the system does not say.
  bool is_peer_of(int socket);

 private:
  void list_processes();

  // Whether each process is a forwarder, newest first. A process's name can change, so all are forgotten now and then.
  std::map<int, bool, std::greater<>> processes_;
  std::chrono::steady_clock::time_point forget_at_;
};

}  // namespace myriad::net
