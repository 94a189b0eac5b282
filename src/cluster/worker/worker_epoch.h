// One worker's time with a share of the world, in one epoch. Its parts are in worker_epoch.cpp (the tick),
// stint_handover.cpp and stint_scripts.cpp.
#pragma once

#include <exception>

#include "cluster/gateway/presence.h"
#include "cluster/log/checkpoints.h"
#include "cluster/transport/member_connection.h"
#include "cluster/worker/gateway_feed.h"
#include "cluster/worker/remote_survey.h"
#include "cluster/worker/worker_role.h"

namespace myriad::cluster {

class WorkerEpoch : private Peers {
 public:
  WorkerEpoch(const RoleContext& context, const WorkerOptions& options, MemberConnection& connection, EpochTick first);
  WorkerEpoch(const WorkerEpoch&) = delete;
  WorkerEpoch& operator=(const WorkerEpoch&) = delete;
  ~WorkerEpoch() override { connection_.intercept = {}; }

  // Returns when its share has gone to others. Throws EpochOver.
  void run(TickPlan first);

 private:
  Verdicts arbitrate(std::span<const FarMessage> landing) override;
  void update_borders() override;
  void trade(StepOutput& produced) override;
  void committed() override {}

  void open(const TickPlan& plan);
  void adopt(std::unique_ptr<World> world);
  void step();
  void conclude();
  void send_borders(std::span<const Region* const> changed);
  void report(TickReply done);
  TickPlan await_plan();

  // stint_handover.cpp
  void send_commons();
  void join();
  void give_away(const Ownership& next);
  void take_over();
  void hand_over();
  Share share() const;

  // stint_scripts.cpp
  std::map<Member, Holdings> trade_holdings(std::span<const Player> scripted);
  std::vector<TickReply::Orders> run_scripts(std::span<const Player> players,
                                             const std::map<Member, Holdings>& holdings);
  RemoteSurvey remote_survey_for(Tick tick);
  void lend();

  // Answers the others meanwhile.
  void wait(Clock::Time longest);
  std::string await(Topic topic, Tick tick, Member from);
  std::vector<Member> others_among(std::vector<Member> workers) const;
  // For code that the core calls, which cannot be thrown through. Once something has failed, it does nothing.
  void sheltered(const std::function<void()>& work);
  void rethrow_failure() const;

  const RoleContext& context_;
  const WorkerOptions& options_;
  MemberConnection& connection_;
  Messenger& messenger_;
  const Game& game_;
  Member self_;
  EpochTick now_;
  DurableLog durable_log_;
  TickPlan plan_;
  std::optional<Ownership> ownership_;
  std::unique_ptr<World> world_;
  Presence presence_;
  std::map<Member, Feed> feeds_;
  PartWriter writer_;
  KeptServices kept_services_;
  WorldPartReader::Landmarks landmarks_;
  std::optional<Tick> lending_;  // The tick whose state the world shows, while it may be lent.
  std::set<Member> wanting_samples_;
  std::exception_ptr failure_;
  Traffic traffic_;
  Clock::Time effort_at_start_{};
  Clock::Time next_incident_report_at_{};
  std::optional<Clock::Time> leaving_since_;
};

}  // namespace myriad::cluster
