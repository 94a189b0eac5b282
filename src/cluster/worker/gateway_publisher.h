// A worker's feeds, one for each gateway that the plans name.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "cluster/gateway/presence.h"
#include "cluster/worker/gateway_feed.h"
#include "cluster/worker/worker_link.h"

namespace myriad::cluster {

class GatewayPublisher {
 public:
  const Presence& presence() const { return presence_; }

  // In the order of a tick.

  // Drops the feeds of gateways that have left.
  void follow(const TickPlan& plan);
  // While the world's output is still this worker's alone.
  void note_step(const Simulation& world);
  void note_service(Id id);
  // Starts a feed for each gateway that has joined.
  void add_feeds(const Simulation& world);
  std::vector<CoverageChange> update_coverage(const Simulation& world, bool from_nothing);
  // Every worker's, this one's included.
  void apply(const CoverageChange& change) { feeds_.at(change.gateway).coverage.apply(change); }
  void note_state(const Simulation& world, std::span<const RegionState* const> changed, bool layout_changed);
  void send(WorkerLink& link, Tick tick);

  // The zones that are announced, for a worker that leaves to pass on to one that stays.
  std::vector<CoverageChange> zones() const;
  void keep_zones(const CoverageChange& zones, Tick now);

 private:
  Presence presence_;
  std::map<Member, GatewayFeed> feeds_;
};

}  // namespace myriad::cluster
