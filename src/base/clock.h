// Time as the server sees it. Tests fake it.
#pragma once

#include <chrono>

namespace myriad {

class Clock {
 public:
  using Time = std::chrono::microseconds;

  virtual ~Clock() = default;
  // From an arbitrary start; it never goes back.
  virtual Time now() const = 0;
  // Since 1970, for what must outlast the process.
  virtual std::chrono::seconds calendar() const {
    return std::chrono::duration_cast<std::chrono::seconds>(std::chrono::system_clock::now().time_since_epoch());
  }
};

class SteadyClock : public Clock {
 public:
  Time now() const override {
    return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
  }
};

}  // namespace myriad
