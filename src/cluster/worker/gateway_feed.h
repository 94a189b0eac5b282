// What one worker keeps one gateway supplied with, so that it can step the regions that its players see.
#pragma once

#include <set>

#include "cluster/gateway/coverage.h"
#include "cluster/transport/messages.h"
#include "cluster/transport/world_parts.h"

namespace myriad::cluster {

class GatewayFeed {
 public:
  explicit GatewayFeed(const Game& game) : coverage(game) {}

  // In the order of a tick.
  void note_step(const Simulation& world, const Roster& roster);
  void note_service(Id id) { stale_services_.insert(id); }
  void note_every_service(const Simulation& world);
  CoverageChange update_coverage(const Simulation& world, const Roster& roster, bool from_nothing);
  // Once everyone's coverage changes are in the coverage. After a change of layout, the gateway drops every border
  // copy.
  void note_state(const Simulation& world, const Roster& roster, std::span<const RegionState* const> changed,
                  bool layout_changed);
  std::string take_update() { return pack(std::exchange(update_, {})); }

  CoverageTracker tracker;
  Coverage coverage;

 private:
  void add_services(WorldPartWriter& out, const Simulation& world, const Roster& roster);

  FeedUpdate update_;
  std::set<Id> stale_services_;
  Id last_spare_service_ = Id::none;
};

}  // namespace myriad::cluster
