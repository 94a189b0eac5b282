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
    fixed,  // Whatever cannot wait: predicted packets, replies, notices and framing.
    stream,
    fragments  // Of a backfill.
  };

  // A server that has stalled runs a few ticks at once, so two seconds can hold more ticks than their share.
  Budget(int64_t bytes_per_second, int32_t ticks_per_second)
      : whole_(2 * bytes_per_second), window_(2 * static_cast<size_t>(ticks_per_second) + 4) {}

  int64_t ticks() const { return static_cast<int64_t>(window_.size()); }
  int64_t sixteenths(int64_t count) const { return whole_ * count / 16; }
  int64_t spent(Use use) const { return sums_[use]; }
  int64_t spent() const { return sums_[fixed] + sums_[stream] + sums_[fragments]; }
  // What is left of that many sixteenths. It may be negative.
  int64_t left_of(int64_t count) const { return sixteenths(count) - spent(); }

  void spend(Use use, int64_t bytes) {
    window_[newest_][use] += bytes;
    sums_[use] += bytes;
  }
  void begin_tick() {
    newest_ = (newest_ + 1) % window_.size();
    for (size_t use = 0; use < sums_.size(); ++use) sums_[use] -= window_[newest_][use];
    window_[newest_] = {};
  }

 private:
  using Bytes = std::array<int64_t, 3>;

  int64_t whole_;
  std::vector<Bytes> window_;
  size_t newest_ = 0;
  Bytes sums_{};
};

constexpr int64_t bytes_for(size_t bits) { return static_cast<int64_t>((bits + 7) / 8); }
constexpr size_t bits_in(int64_t bytes) { return 8 * static_cast<size_t>(std::max<int64_t>(bytes, 0)); }

}  // namespace myriad
