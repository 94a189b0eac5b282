// How fast each kind has lately been seen to move. A client needs that to ease a correction in at a natural speed.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "protocol/stream/entity_codec.h"

namespace myriad {

class PaceMeter {
 public:
  // A single long step may be a shove, so it counts for less.
  void note(uint32_t kind, Point step, bool is_steady) {
    if (kind >= longest_squared_.size()) longest_squared_.resize(kind + 1);
    longest_squared_[kind] = std::max(longest_squared_[kind], length_squared(step) * (is_steady ? 16 : 9) / 16);
  }

  // Those that the client has wrong. A pace rises at once, and falls only at the end of a period.
  std::vector<protocol::Pace> news(protocol::EntityModel& model, Tick now) {
    const bool period_ends = now % ticks_a_period == 0;
    std::vector<protocol::Pace> paces;
    for (uint32_t kind = 0; kind < longest_squared_.size(); ++kind) {
      const int64_t longest = period_ends ? std::exchange(longest_squared_[kind], 0) : longest_squared_[kind];
      const int32_t told = model.kind(kind).pace;
      if (longest > square(told + told / 16) || (period_ends && longest != 0 && longest < square(told * 3 / 4)))
        paces.push_back({kind, static_cast<int32_t>(floor_sqrt(static_cast<uint64_t>(longest))) + 1});
    }
    return paces;
  }

 private:
  static constexpr Tick ticks_a_period = 50;

  std::vector<int64_t> longest_squared_;  // By the viewer's number for the kind's name.
};

}  // namespace myriad
