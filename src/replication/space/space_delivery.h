// Streamed delivery in three dimensions, for every viewer of one world.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "replication/predicted/delivery.h"
#include "replication/space/space_viewer.h"

namespace myriad {

class SpaceDelivery {
 public:
  SpaceDelivery(const World& world, const StreamRates& rates)
      : world_(world), rates_(rates), settings_(world.charter().settings) {}

  // Returns the opening frame.
  std::string add(ViewerId id, Player player, bool lossy);
  void remove(ViewerId id) { viewers_.erase(id); }
  // It gets a new opening with the next tick.
  void resend(ViewerId id);
  // Null for one that is not being sent ticks.
  SpaceViewer* find(ViewerId id);

  // Call after the commit.
  std::vector<Packet> finish_tick();

 private:
  struct Seat {
    SpaceViewer viewer;
    bool must_reopen = false;
  };

  const World& world_;
  StreamRates rates_;
  Value settings_;
  Radar radar_;
  std::map<ViewerId, Seat> viewers_;
};

}  // namespace myriad
