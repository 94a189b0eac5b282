// One client's stream: sends the entries that fit its budget, and resends what is lost.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "replication/space/baselines.h"
#include "replication/space/body_table.h"
#include "replication/space/camera_tracker.h"
#include "replication/space/level_of_detail.h"
#include "replication/space/space_packet_writer.h"
#include "replication/space/stream_rates.h"
#include "replication/space/tracked_bodies.h"

namespace myriad {

class SpaceViewer {
 public:
  SpaceViewer(const Simulation& world, Player player, bool lossy, const StreamRates& rates);

  // Forgets what the client holds, as the client does on an opening.
  void reset(Tick tick);
  // Both have been checked.
  void set_viewports(const protocol::Viewports& viewports) { detail_.set_viewports(viewports); }
  void set_camera(const protocol::Camera& camera) { camera_.set_camera(camera); }
  void acknowledge(const protocol::Ack& ack) { apply(writer_.acknowledge(ack)); }

  std::vector<std::string> packets(const Simulation& world, const BodyTable& bodies, size_t most_tracked);
  size_t bodies_in_range() const { return tracked_.bodies_in_range(); }

 private:
  void find_pending(const BodyTable& bodies, Tick tick, size_t most_tracked);
  void fit_budget();
  void add_checks(Tick tick);
  void send(const BodyTable& bodies, const PendingEntry& entry);
  const protocol::Track* baseline_of(uint32_t handle) const;
  void apply(const std::vector<SpacePacketWriter::Outcome>& outcomes);

  Player player_;
  uint32_t bytes_per_second_;
  uint32_t ticks_per_second_;
  CameraTracker camera_;
  LevelOfDetail detail_;
  TrackedBodies tracked_;
  SpacePacketWriter writer_;
  Baselines baselines_;
  std::vector<PendingEntry> pending_;
  uint32_t next_check_ = 0;
  int64_t credit_bytes_ = 0;
};

}  // namespace myriad
