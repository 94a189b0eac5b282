// A client's predicted packets, from the first that did not fit its budget. They go out in fragments, with what its
// stream leaves, until they have drawn level.
#pragma once

#include <optional>

#include "protocol/map/backfill.h"
#include "replication/budget.h"
#include "replication/stats.h"

namespace myriad {

class Backfill {
 public:
  // The stream keeps to this many sixteenths of the budget meanwhile.
  static constexpr int64_t share_of_the_stream = 6;

  explicit Backfill(int32_t ticks_per_second) : ticks_per_second_(ticks_per_second) {}

  // Call on every tick.
  void add(PacketBody packet);
  // Whether it cannot draw level soon, or would not stay so.
  bool is_hopeless(const Budget& budget) const;
  // None if there is no room on this tick.
  std::optional<protocol::BackfillFragment> next_fragment(const Budget& budget);

 private:
  int64_t ticks_per_second_;
  protocol::FrameQueue queue_;
  int64_t ticks_ = 0;
  int64_t update_bytes_ = 0;  // Of those ticks, apart from snapshots.
};

}  // namespace myriad
