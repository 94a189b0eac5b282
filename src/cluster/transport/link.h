// All that a process of a cluster knows of the others: messages, and logs that outlast them all. Tests fake it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"

namespace myriad::cluster {

// Of an entry in a log. Later ones are higher, and none is zero. The logs of the world share one numbering, and those
// whose names start with "accounts" another.
using LogPosition = uint64_t;

inline constexpr size_t most_entry_bytes = size_t{512} * 1024;

struct LogResult {
  enum class Status : uint8_t {
    ok,
    absent,
    conflict,
    unavailable  // A write may have happened all the same, or may happen yet.
  };

  Status status = Status::unavailable;
  LogPosition at = 0;
  std::string bytes = {};

  bool ok() const { return status == Status::ok; }
};

// For use from one thread.
class Link {
 public:
  virtual ~Link() = default;

  // In place of those before. A process never hears itself.
  virtual void listen(const std::vector<std::string>& addresses) = 0;
  // It arrives at most once, whatever its size, and may overtake others.
  virtual void send(const std::string& address, std::string_view bytes) = 0;
  // Returns as soon as anything has come.
  virtual std::vector<std::string> receive(Clock::Time longest_wait) = 0;

  // These wait for the answer, for under a second and the time of a sync. An entry that they give is on the disk.

  // With `after`, only if that was the log's last entry when the request arrived: a replicated stream of NATS 2.9 does
  // not count the writes that are on their way. It is never zero, which NATS checks later, and a refusal then makes a
  // replica that restarts store an entry twice and number all later ones wrongly.
  virtual LogResult append(std::string_view log, std::string_view bytes, std::optional<LogPosition> after) = 0;
  virtual LogResult first_after(std::string_view log, LogPosition position) = 0;
  virtual LogResult last(std::string_view log) = 0;
  // In its own time. Some may stay.
  virtual void drop_before(std::string_view log, LogPosition position) = 0;
};

}  // namespace myriad::cluster
