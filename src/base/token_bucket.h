// A rate limit that allows bursts.
#pragma once

#include <algorithm>
#include <chrono>

namespace myriad {

class TokenBucket {
 public:
  // From any start, on a clock that never goes back.
  using Time = std::chrono::microseconds;

  TokenBucket(double per_second, double burst) : per_second_(per_second), burst_(burst), tokens_(burst) {}

  bool take(Time now, double cost = 1) {
    if (!has(now, cost)) return false;
    charge(now, cost);
    return true;
  }
  bool has(Time now, double cost = 1) const { return level(now) >= cost; }
  // For a cost that is known only afterwards. It may leave a debt.
  void charge(Time now, double cost) {
    tokens_ = level(now) - cost;
    filled_at_ = now;
  }
  bool is_full(Time now) const { return has(now, burst_); }

 private:
  double level(Time now) const {
    return std::min(burst_, tokens_ + per_second_ * std::chrono::duration<double>(now - filled_at_).count());
  }

  double per_second_;
  double burst_;
  double tokens_;
  Time filled_at_{};
};

inline TokenBucket::Time steady_now() {
  return std::chrono::duration_cast<TokenBucket::Time>(std::chrono::steady_clock::now().time_since_epoch());
}

}  // namespace myriad
