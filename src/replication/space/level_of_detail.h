// Turns a body's distance into how often it is examined, and how large an error the client may show.
#pragma once

#include <algorithm>
#include <cstdint>

#include "protocol/space/messages.h"
#include "replication/space/stream_rates.h"
#include "sim/space/sight.h"

namespace myriad {

class LevelOfDetail {
 public:
  LevelOfDetail(const StreamRates& rates, uint32_t ticks_per_second);

  void set_viewports(const protocol::Viewports& viewports);

  // How far off a body of this radius is visible.
  int64_t range_for(int32_t radius) const { return std::min(seen_within(radius), slices_.back().far); }

  uint16_t interval_ticks_at(int64_t distance) const {
    const Slice* slice = slices_.begin();
    while (slice != &slices_.back() && distance > slice->far) ++slice;
    return slice->interval_ticks;
  }

  int64_t tolerance_at(int64_t distance) const {
    return std::max(distance * (tolerance_per_length_ >> 6) >> (unit_shift - 6), finest_tolerance);
  }

 private:
  struct Slice {
    int64_t far = 0;
    uint16_t interval_ticks = 1;
  };

  static constexpr int64_t finest_tolerance = metres(1) / 64;

  StreamRates rates_;
  uint32_t ticks_per_second_;
  Bounded<Slice, protocol::most_slices> slices_;
  int64_t tolerance_per_length_ = 0;  // A fraction.
};

}  // namespace myriad
