// For what strangers can cause at will: each kind of event is logged at most once in ten seconds.
#pragma once

#include <fmt/core.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "net/web_server.h"

namespace myriad::net {

class ThrottledLog {
 public:
  explicit ThrottledLog(Log log) : log_(std::move(log)) {}

  // The event is one of a few fixed texts.
  void warn(std::string_view event, std::string_view reason) {
    Kind& kind = kinds_[event];
    const auto now = std::chrono::steady_clock::now();
    ++kind.times;
    if (now < kind.quiet_until) return;
    kind.quiet_until = now + std::chrono::seconds(10);
    const uint64_t times = std::exchange(kind.times, 0);
    log_(Severity::warning, event,
         times == 1 ? std::string(reason) : fmt::format("{} ({} times since the last such line)", reason, times));
  }

 private:
  struct Kind {
    std::chrono::steady_clock::time_point quiet_until;
    uint64_t times = 0;
  };

  Log log_;
  std::map<std::string_view, Kind> kinds_;
};

}  // namespace myriad::net
