// The load generator of `bench launch`, `clients` and `realm`: guests on real sockets, in a process of their own.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/query/region_lookup.h"

namespace myriad::bench {

// How one guest plays.
struct Habits {
  bool active = false;
  std::function<std::vector<Value>(const Survey&)> play;  // On every tick.
  std::function<void(const Value&)> hear = {};            // Each reply and notice.
};

class LoadGenerator {
 public:
  // Nothing, for a guest that keeps no replica and only reads.
  using HabitsOf = std::optional<Habits> (*)(Player);
  enum class Phase : uint8_t { waiting, playing, measured, lingering, over };
  struct Tally {
    size_t connected = 0;
    size_t active = 0;
    size_t decoding = 0;
    size_t orders = 0;
    size_t unanswered = 0;
    uint64_t checksums = 0;
    uint64_t mismatches = 0;
    uint64_t bytes = 0;
    uint64_t active_bytes = 0;
    double bytes_p95 = 0;  // Among the guests.
    double ack_ms_p99 = 0;
    double ack_ms_most = 0;
    double cpu_seconds = 0;
  };
  // Memory that both processes map.
  struct Board {
    std::atomic<Phase> phase = Phase::waiting;
    std::atomic<uint16_t> port = 0;
    std::atomic<size_t> welcomed = 0;
    Tally tally;
  };

  // It forks, so make it before any thread is started. Each token is one guest's, and an empty one a newcomer's.
  LoadGenerator(const std::vector<std::string>& tokens, HabitsOf habits_of);
  LoadGenerator(const LoadGenerator&) = delete;
  LoadGenerator& operator=(const LoadGenerator&) = delete;
  ~LoadGenerator();

  Board& board() { return *board_; }
  // For a guest that keeps no replica. The answer is not read.
  void send_as(Player player, const Value& command);
  uint64_t orders_sent() const { return orders_sent_; }
  // Throws if it failed.
  bool has_ended();

 private:
  Board* board_;
  std::array<int, 2> orders_;  // The ends of a socket: this process's, and the child's.
  pid_t child_;
  uint64_t orders_sent_ = 0;
};

}  // namespace myriad::bench
