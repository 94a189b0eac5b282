// What one viewer has been sent lately, against what it may be sent in any two seconds.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "replication/options.h"

namespace myriad {

class Budget {
 public:
  enum Use : uint8_t {
    updates,    // Whatever cannot wait: the known regions' segments, records, replies and framing.
    snapshots,  // Of regions, and a backfill's fragments.
    stream
  };

  // A server that has stalled runs a few ticks at once, so two seconds can hold more ticks than their share.
  Budget(int64_t bytes_per_second, int32_t ticks_per_second)
      : whole_(2 * bytes_per_second), window_(2 * static_cast<size_t>(ticks_per_second) + 4) {}

  int64_t ticks() const { return static_cast<int64_t>(window_.size()); }
  int64_t sixteenths(int64_t count) const { return whole_ * count / 16; }
  int64_t spent(Use use) const { return sums_[use]; }
  int64_t spent() const { return sums_[updates] + sums_[snapshots] + sums_[stream]; }

  void spend(Use use, int64_t bytes) {
    window_[newest_][use] += bytes;
    sums_[use] += bytes;
    if (use == stream) stream_credit_ -= bytes;
  }
  void begin_tick() {
    newest_ = (newest_ + 1) % window_.size();
    for (size_t use = 0; use < sums_.size(); ++use) sums_[use] -= window_[newest_][use];
    window_[newest_] = {};
  }

  // Call once a tick. The stream gets an even share of what the rest leave, so that it flows instead of coming in
  // bursts; it saves up only enough for its largest items.
  int64_t grant_stream(int64_t set_aside) {
    constexpr int64_t least_savings = 512;
    const int64_t left = sixteenths(15) - set_aside - sums_[updates] - sums_[snapshots];
    const int64_t share = std::max(left, sixteenths(1) / 2) / (ticks() + 1);
    stream_credit_ = std::min(stream_credit_ + share, std::max(2 * share, least_savings));
    return std::min(stream_credit_, sixteenths(15) - spent());
  }

 private:
  using Bytes = std::array<int64_t, 3>;

  int64_t whole_;
  std::vector<Bytes> window_;
  size_t newest_ = 0;
  Bytes sums_{};
  int64_t stream_credit_ = 0;
};

constexpr int64_t bytes_for(size_t bits) { return static_cast<int64_t>((bits + 7) / 8); }

}  // namespace myriad
