// What one camera is sent. A body's distance picks its slice, and its slice how often it is looked at; it is sent only
// if what the client shows would otherwise be about a pixel out before the next look.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "replication/space/space_link.h"
#include "replication/space/space_radar.h"
#include "replication/space/stream_rates.h"

namespace myriad {

class SpaceViewer {
 public:
  SpaceViewer(const Simulation& world, Player player, bool lossy, const StreamRates& rates);

  Player player() const { return player_; }
  // Forgets what the client holds, as the client does on an opening.
  void start_afresh(Tick tick);
  // Both have been checked.
  void set_viewports(const protocol::Viewports& viewports);
  void set_camera(const protocol::Camera& camera) { camera_ = camera; }
  void hear(const protocol::Ack& heard) { settle(link_.hear(heard)); }

  std::vector<std::string> packets(const Simulation& world, const Radar& radar);

 private:
  struct Band {
    int64_t far = 0;
    uint16_t interval = 1;
  };
  struct Watch {
    Id id = Id::none;
    uint32_t body = 0;
    bool told = false;
    bool lost = false;  // The last track sent did not arrive.
    Tick first_sent_at = 0;
    protocol::Track sent;
  };
  // Only on a lossy link.
  struct Baseline {
    std::optional<protocol::Track> track;
    uint64_t sends = 0;  // For the handle, whoever held it.
    uint64_t sends_then = 0;
    std::vector<std::pair<Tick, uint64_t>> unsettled;
  };
  struct Due {
    uint32_t handle = 0;
    protocol::SpaceEntry type = protocol::SpaceEntry::correction;
    int64_t tolerance = 0;
    int64_t urgency = 0;
  };

  // space_viewer.cpp
  void follow(const Simulation& world, const Radar& radar, BitWriter& out);
  void discover(const Radar& radar, Tick tick);
  void consider(const Radar& radar, uint32_t body);
  void inspect_those_due(const Radar& radar);
  void inspect(const Radar& radar, uint32_t handle);
  void drop(uint32_t handle, bool died);
  int64_t range_for(int32_t radius) const;

  // space_viewer_sending.cpp
  void fit_budget();
  void add_checks(Tick tick);
  void send(const Radar& radar, const Due& due);
  const protocol::Track* base_of(uint32_t handle) const;
  void settle(const std::vector<SpaceLink::Fate>& fates);

  Player player_;
  StreamRates rates_;
  uint32_t ticks_per_second_;
  SpaceLink link_;
  Bounded<Band, protocol::most_slices> bands_;
  int64_t tolerance_per_length_ = 0;  // A fraction.
  protocol::Camera camera_;

  Id followed_ = Id::none;
  std::optional<EntityCopy> followed_as_sent_;
  Tick followed_sent_at_ = 0;
  Tick followed_at_ = 0;
  uint8_t eye_frame_ = no_frame;
  Long3 eye_in_frame_;
  Long3 eye_;
  bool blind_ = true;
  bool must_search_ = true;

  std::vector<Watch> watches_;   // By handle.
  std::vector<uint16_t> waits_;  // Ticks until each is looked at; zero for a free handle.
  std::vector<Baseline> baselines_;
  std::vector<uint32_t> free_handles_;
  std::vector<bool> watched_;  // By index on the radar.
  std::vector<uint32_t> looks_;
  std::vector<Due> due_;
  uint32_t next_check_ = 0;
  int64_t credit_bytes_ = 0;
};

}  // namespace myriad
