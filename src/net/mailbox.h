// Carries events from the I/O thread to the one that polls, and holds only so much for each connection.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "net/network.h"

namespace myriad::net {

// Charged to every waiting message, so that a flood of empty ones is bounded too.
inline constexpr size_t message_overhead_bytes = 96;

// Later ones are greater, and the lowest bit tells the transport.
Connection new_connection(bool udp);
inline bool is_udp(Connection connection) { return connection % 2 != 0; }

struct Meter {
  std::atomic<uint64_t> written = 0;
  std::atomic<uint64_t> read = 0;
  std::atomic<uint64_t> queued = 0;
};

class Mailbox {
 public:
  explicit Mailbox(size_t most_unpolled_bytes) : most_unpolled_bytes_(most_unpolled_bytes) {}

  struct Delivery {
    std::vector<Event> events;
    std::vector<Connection> resumed;  // Those that were told to wait.
  };

  // Before the connection's first event.
  void enrol(Connection connection, std::shared_ptr<Meter> meter);
  // False when the connection must wait to be resumed before it reads any more.
  bool put(Event event);
  Delivery take(std::chrono::microseconds longest_wait);

  void count_queued(const std::vector<Outgoing>& messages);
  Traffic traffic(Connection connection) const;
  // Connections that have ended without the polling thread having heard.
  size_t unpolled_closings() const;

 private:
  struct Account {
    std::shared_ptr<Meter> meter;
    size_t unpolled_bytes = 0;
  };

  size_t most_unpolled_bytes_;
  mutable std::mutex mutex_;
  std::condition_variable arrival_;
  std::unordered_map<Connection, Account> accounts_;
  Delivery waiting_;
  size_t unpolled_closings_ = 0;
  std::vector<Connection> reported_closed_;
};

}  // namespace myriad::net
