// A rate limit that allows bursts.
#pragma once

#include <algorithm>

#include "server/clock.h"

namespace myriad {

class TokenBucket {
 public:
  TokenBucket(double per_second, double burst) : per_second_(per_second), burst_(burst), tokens_(burst) {}

  bool take(Clock::Time now, double cost = 1) {
    tokens_ = level(now);
    filled_at_ = now;
    if (tokens_ < cost) return false;
    tokens_ -= cost;
    return true;
  }
  bool is_full(Clock::Time now) const { return level(now) >= burst_; }

 private:
  double level(Clock::Time now) const {
    return std::min(burst_, tokens_ + per_second_ * std::chrono::duration<double>(now - filled_at_).count());
  }

  double per_second_;
  double burst_;
  double tokens_;
  Clock::Time filled_at_{};
};

}  // namespace myriad
