// Each computer player is played by a worker that has some of its entities, which fetches whatever else it looks at.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "cluster/gateway/coverage.h"
#include "cluster/gateway/presence.h"
#include "cluster/worker/worker_link.h"
#include "sim/partition/remote_survey.h"

namespace myriad::cluster {

class ScriptRunner {
 public:
  explicit ScriptRunner(WorkerLink& link) : link_(link) {}

  // Plays those of the players that fall to this worker. `holdings` says, for each worker, which of them it holds.
  std::vector<TickReply::Orders> run(const Simulation& world, const PartitionMap& map, std::span<const Player> players,
                                     const std::map<Member, Holdings>& holdings, const Presence& presence);
  // Its copy of another worker's service is out of date.
  void forget_service(Id id) { services_.erase(id); }
  void forget_services() { services_.clear(); }

 private:
  WorkerLink& link_;
  ServiceCache services_;
};

}  // namespace myriad::cluster
