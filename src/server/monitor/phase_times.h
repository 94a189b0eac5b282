// Where a server's ticks spend their time.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>
#include <utility>

namespace myriad {

enum class Phase : uint8_t { scripts, rules, commit, interest, packets, sending, saving };
inline constexpr std::array<std::string_view, 7> phase_names = {"scripts", "rules",   "commit", "interest",
                                                                "packets", "sending", "saving"};

class PhaseTimes {
 public:
  void start() { lap_began_ = Steady::now(); }
  // Charges the time since the start, or since the last lap.
  void lap(Phase phase) {
    const Steady::time_point began = std::exchange(lap_began_, Steady::now());
    seconds_[static_cast<size_t>(phase)] += std::chrono::duration<double>(lap_began_ - began).count();
  }
  // Since the server started, in the order of `phase_names`.
  const std::array<double, phase_names.size()>& seconds() const { return seconds_; }

 private:
  using Steady = std::chrono::steady_clock;

  Steady::time_point lap_began_ = Steady::now();
  std::array<double, phase_names.size()> seconds_{};
};

}  // namespace myriad
