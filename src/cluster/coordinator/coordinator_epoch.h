// One epoch, as its coordinator runs it: from the last checkpoint, through the journal, and on until something fails.
#pragma once

#include "cluster/coordinator/checkpoint_committer.h"
#include "cluster/coordinator/coordinator.h"
#include "cluster/coordinator/gateway_intake.h"
#include "cluster/log/checkpoints.h"

namespace myriad::cluster {

class CoordinatorEpoch {
 public:
  CoordinatorEpoch(const RoleContext& context, const CoordinatorOptions& options, Membership& membership,
                   Clock::Time timeout)
      : context_(context), options_(options), membership_(membership), timeout_(timeout) {}

  // Returns when the world is to stop. Throws EpochStalled, LogTruncated, and what the membership throws.
  void run(size_t least_workers);
  // The last that every worker finished.
  Tick tick() const { return finished_; }
  // If the epoch stalls now, that tick has failed twice.
  bool is_replaying_last_tick() const { return is_replaying_last_tick_; }

 private:
  std::vector<std::string> read_world();
  std::vector<Member> available_workers() const;
  std::vector<Member> gather_workers(size_t least);
  void run_tick(bool is_last);
  void execute(TickPlan plan);
  void await_reports(const std::vector<Member>& workers, bool is_heavy);
  void poll_checkpoint();
  void finish_checkpoint();

  const RoleContext& context_;
  const CoordinatorOptions& options_;
  Membership& membership_;
  Clock::Time timeout_;
  // Of late. A tick that begins a checkpoint or moves regions takes longer than others.
  Clock::Time slowest_tick_{};
  Clock::Time slowest_heavy_tick_{};
  const Game* game_ = nullptr;
  EpochTick now_;
  Tick finished_ = 0;
  bool is_replaying_last_tick_ = false;
  LogPosition journal_at_ = 0;
  RecentRequests requests_;
  std::optional<Balancer> balancer_;
  std::optional<GatewayIntake> intake_;
  std::vector<Member> workers_;
  std::map<Player, std::vector<Input>> scripted_;
  std::optional<CheckpointCommitter> checkpoints_;
};

}  // namespace myriad::cluster
