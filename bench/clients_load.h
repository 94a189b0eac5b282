// The load generator of `bench clients`: guests on real sockets, in a process of their own.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace myriad::bench {

class LoadGenerator {
 public:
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

  // It forks, so make it before any thread is started.
  explicit LoadGenerator(size_t count);
  LoadGenerator(const LoadGenerator&) = delete;
  LoadGenerator& operator=(const LoadGenerator&) = delete;
  ~LoadGenerator();

  Board& board() { return *board_; }
  // Throws if it failed.
  bool has_ended();

 private:
  Board* board_;
  pid_t child_;
};

}  // namespace myriad::bench
