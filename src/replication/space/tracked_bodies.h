// The bodies in range of one camera, each under the handle by which the client knows it. A body needs a correction only
// if what the client shows would otherwise be about a pixel out before it is next examined.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "protocol/space/packet.h"
#include "replication/space/body_table.h"
#include "replication/space/camera_tracker.h"
#include "replication/space/level_of_detail.h"

namespace myriad {

struct TrackedBody {
  Id id = Id::none;
  uint32_t index = 0;  // In the `BodyTable`.
  bool announced = false;
  bool lost = false;  // The last track sent did not arrive.
  Tick first_sent_at = 0;
  // The error of its facing is at most this angle. It must be measured again by that tick.
  int64_t most_angle = 0;
  Tick angle_due_at = 0;
  protocol::Track sent;
};

// An entry that is waiting for room in this tick's packets.
struct PendingEntry {
  static constexpr int64_t mandatory = INT64_MAX;

  uint32_t handle = 0;
  protocol::SpaceEntry type = protocol::SpaceEntry::correction;
  int64_t tolerance = 0;
  int64_t priority = 0;
};

class TrackedBodies {
 public:
  struct View {
    const BodyTable& bodies;
    const CameraTracker& camera;
    const LevelOfDetail& detail;
    Player player = 0;
    size_t most_tracked = 0;  // Past this, the bodies that look smallest are left out.
  };

  explicit TrackedBodies(uint32_t ticks_per_second) : ticks_per_second_(ticks_per_second) {}

  // Both start tracking the bodies that they find in range. The second tries only those that have just become visible.
  void search_all(const View& view);
  void search_new(const View& view);
  // Examines the bodies whose interval is up, and appends the entries that they need.
  void examine_due(const View& view, std::vector<PendingEntry>& pending);
  void examine_within(uint32_t handle, uint16_t ticks) { waits_[handle] = std::min(waits_[handle], ticks); }

  // How many were in range at the last full search.
  size_t bodies_in_range() const { return bodies_in_range_; }
  // Free handles are counted too.
  size_t handle_count() const { return by_handle_.size(); }
  TrackedBody& operator[](uint32_t handle) { return by_handle_[handle]; }
  const TrackedBody& operator[](uint32_t handle) const { return by_handle_[handle]; }

 private:
  static constexpr int64_t whole_range = 1 << 16;

  int64_t range_for(const View& view, const protocol::Traits& traits) const;
  void track_if_in_range(const View& view, uint32_t index);
  void examine(const View& view, uint32_t handle, std::vector<PendingEntry>& pending);
  void drop(uint32_t handle, bool died, std::vector<PendingEntry>& pending);

  uint32_t ticks_per_second_;
  std::vector<TrackedBody> by_handle_;
  std::vector<uint16_t> waits_;  // Ticks until each is examined; zero for a free handle.
  std::vector<uint32_t> free_handles_;
  std::vector<bool> is_tracked_;  // By index in the `BodyTable`.
  std::vector<uint32_t> due_;
  size_t bodies_in_range_ = 0;
  int64_t range_share_ = whole_range;
};

}  // namespace myriad
