// A gateway's own copy of the regions that its players see. It steps them as their workers do, so the ordinary
// deliveries work on it, wherever the borders between workers run.
#pragma once

#include "cluster/gateway/coverage.h"
#include "cluster/transport/messenger.h"
#include "cluster/transport/world_parts.h"
#include "sim/tick/peers.h"

namespace myriad::cluster {

class GatewayReplica : private Peers {
 public:
  // Whether all that a tick needs has arrived.
  static bool has_arrived(const Messenger& messenger, EpochTick when, const TickPlan& plan, bool joining);

  // As the tick that admitted the gateway left the world.
  GatewayReplica(const Game& game, Messenger& messenger, EpochTick when, TickPlan plan, Parallel& parallel);
  GatewayReplica(const GatewayReplica&) = delete;
  GatewayReplica& operator=(const GatewayReplica&) = delete;
  ~GatewayReplica() override = default;

  Simulation& world() { return *world_; }
  // Call before each tick of the world.
  void prepare(EpochTick when, TickPlan plan);
  // How it has come to differ from the workers' world, which would be a fault in the rules or the engine.
  const std::string& fault() const { return fault_; }

 private:
  Arbitration arbitration() override;
  void complete(StepOutput& produced) override;
  void committed() override;

  std::string take(Topic topic, Member from);
  void drop_stale_regions();
  void check(BitReader& in);

  const Game& game_;
  Messenger& messenger_;
  EpochTick now_;
  TickPlan plan_;
  std::map<Member, FeedUpdate> updates_;
  std::vector<CoverageChange> coverage_changes_;
  Coverage coverage_;
  std::unique_ptr<Simulation> world_;
  std::string fault_;
};

}  // namespace myriad::cluster
