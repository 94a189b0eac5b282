// Steps the world, and has its replicator work out what each viewer must be sent.
#pragma once

#include <memory>
#include <vector>

#include "replication/replicator.h"
#include "server/monitor/phase_times.h"

namespace myriad {

class Worker {
 public:
  explicit Worker(Simulation& world, const ReplicationOptions& options = {})
      : world_(world), replicator_(make_replicator(world, options)) {}

  const Simulation& world() const { return world_; }
  const Replicator& replicator() const { return *replicator_; }
  Replicator& replicator() { return *replicator_; }
  const PhaseTimes& phases() const { return phases_; }
  PhaseTimes& phases() { return phases_; }

  // By the last tick.
  size_t regions_stepped() const { return regions_stepped_; }

  // Runs one tick, and returns its packets.
  std::vector<Packet> advance(std::vector<Input> inputs);

 private:
  Simulation& world_;
  std::unique_ptr<Replicator> replicator_;
  PhaseTimes phases_;
  size_t regions_stepped_ = 0;
};

}  // namespace myriad
