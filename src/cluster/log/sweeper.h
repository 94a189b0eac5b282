// Removes the dropped entries of one of NATS's streams, on a thread of its own. NATS rewrites a file that is mostly
// removed entries, and renames it into place without a sync, whatever its settings. So an entry stays for as long as it
// may share a file with one that is needed.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "cluster/transport/link.h"

namespace myriad::cluster {

class Sweeper {
 public:
  static constexpr size_t most_file_bytes = size_t{8} << 20U;

  struct Found {
    LogPosition at = 0;
    std::string log;
    size_t bytes = 0;  // No more than it takes in its file.
  };

  struct Stream {
    // Of any log. Empty if there is none, or no answer.
    std::function<std::optional<Found>(LogPosition)> first_after;
    // False if the entry may still be there.
    std::function<bool(LogPosition)> remove;
  };

  // A drop takes effect after `delay`.
  Sweeper(Stream stream, Clock::Time delay) : stream_(std::move(stream)), delay_(delay) {}

  void drop_before(std::string_view log, LogPosition position);

 private:
  struct Drop {
    std::chrono::steady_clock::time_point due_at;
    std::string log;
    LogPosition end = 0;
  };

  struct Entry {
    LogPosition at = 0;
    size_t bytes = 0;
    const LogPosition* first_needed = nullptr;  // In its log.
  };

  void run(const std::stop_token& stop);
  void read_up_to(LogPosition end, const std::stop_token& stop);
  void sweep(const std::stop_token& stop);

  Stream stream_;
  Clock::Time delay_;
  std::mutex mutex_;
  std::condition_variable_any arrival_;
  std::deque<Drop> drops_;
  // These three are the thread's own.
  std::map<std::string, LogPosition> first_needed_;
  std::vector<Entry> entries_;
  LogPosition read_through_ = 0;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

}  // namespace myriad::cluster
