// Measures how fast the world runs, as a share of its proper speed.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/clock.h"

namespace myriad {

class DilationMeter {
 public:
  DilationMeter(Clock::Time now, int32_t ticks_per_second) : ticks_per_second_(ticks_per_second), since_(now) {}

  // True if the figure changed.
  bool count_tick(Clock::Time now) {
    ++ticks_;
    if (now - since_ < window) return false;
    const int64_t measured =
        ticks_ * 100 * Clock::Time(std::chrono::seconds(1)).count() / ticks_per_second_ / (now - since_).count();
    restart(now);
    // One late tick is not overload, and a figure that flickers tells a player nothing.
    const auto shown = static_cast<uint8_t>(measured >= 95 ? 100 : std::max<int64_t>(1, measured));
    if (shown == percent_ || (shown != 100 && std::abs(shown - percent_) < 5)) return false;
    percent_ = shown;
    return true;
  }
  // So that a pause is not taken for overload.
  void restart(Clock::Time now) {
    since_ = now;
    ticks_ = 0;
  }
  uint8_t percent() const { return percent_; }

 private:
  static constexpr std::chrono::seconds window{2};

  int32_t ticks_per_second_;
  Clock::Time since_;
  int64_t ticks_ = 0;
  uint8_t percent_ = 100;
};

}  // namespace myriad
