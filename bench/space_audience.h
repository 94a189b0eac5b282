// Players of Drift on real sockets, whose thread shares the two cores with the server.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

#include "client/client.h"
#include "net/network.h"

namespace myriad::bench {

// Each sends its camera on every tick. Only the first decodes what it is sent, since the rest would be elsewhere.
class Audience {
 public:
  // Each gives the command, if there is one, twice a second.
  Audience(uint16_t port, size_t count, Value command = {})
      : command_(std::move(command)), thread_([=, this](const std::stop_token& stop) { watch(stop, port, count); }) {}

  std::atomic<size_t> welcomed = 0;
  std::atomic<uint64_t> bytes = 0;
  std::atomic<uint64_t> mismatches = 0;
  std::atomic<uint64_t> bodies_known = 0;  // To the first.

 private:
  void watch(const std::stop_token& stop, uint16_t port, size_t count);
  void hear(Client& client, const net::Event& event, bool decodes, uint64_t& packets);

  Value command_;
  std::jthread thread_;
};

}  // namespace myriad::bench
