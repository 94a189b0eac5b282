// One worker's part in one epoch: it follows the coordinator's plans, and takes its partition through each tick.
#pragma once

#include <set>

#include "cluster/log/checkpoints.h"
#include "cluster/worker/gateway_publisher.h"
#include "cluster/worker/script_runner.h"
#include "cluster/worker/worker_role.h"
#include "sim/partition/partition.h"

namespace myriad::cluster {

class WorkerEpoch {
 public:
  WorkerEpoch(const RoleContext& context, const WorkerOptions& options, MemberConnection& connection, EpochTick first);
  WorkerEpoch(const WorkerEpoch&) = delete;
  WorkerEpoch& operator=(const WorkerEpoch&) = delete;
  ~WorkerEpoch() { connection_.intercept = {}; }

  // Returns when its regions and services have gone to others. Throws EpochOver.
  void run(TickPlan first);

 private:
  void load_checkpoint();
  void adopt(std::unique_ptr<Simulation> world);
  TickPlan await_plan();
  void run_tick();
  void note_changed_services();
  void log_incidents();
  void finish_tick();
  void hand_over();
  // Tells the workers and gateways of the committed tick, and runs the scripts.
  std::vector<TickReply::Orders> publish_and_run_scripts();
  std::map<Member, Holdings> exchange_holdings(std::span<const Player> scripted);
  void report(TickReply reply);

  const RoleContext& context_;
  const WorkerOptions& options_;
  MemberConnection& connection_;
  const Game& game_;
  EpochTick now_;
  WorkerLink link_;
  DurableLog durable_log_;
  TickPlan plan_;
  std::unique_ptr<Simulation> world_;
  std::shared_ptr<void> world_observer_;
  std::optional<Partition> partition_;  // Empty before the first handover to this worker, and after the last from it.
  GatewayPublisher gateways_;
  ScriptRunner scripts_;
  PartWriter writer_;
  std::set<Member> wanting_samples_;
  Clock::Time effort_at_start_{};
  Clock::Time next_incident_report_at_{};
};

}  // namespace myriad::cluster
