// One worker's time with a share of the world, in one epoch. Its parts are in stint.cpp (the tick),
// stint_handover.cpp and stint_scripts.cpp.
#pragma once

#include <exception>

#include "cluster/borrower.h"
#include "cluster/checkpoints.h"
#include "cluster/feed.h"
#include "cluster/roll.h"
#include "cluster/station.h"
#include "cluster/worker_role.h"

namespace myriad::cluster {

class Stint : private Peers {
 public:
  Stint(const Host& host, const WorkerOptions& options, Station& station, Moment first);
  Stint(const Stint&) = delete;
  Stint& operator=(const Stint&) = delete;
  ~Stint() override { station_.intercept = {}; }

  // Returns when its share has gone to others. Throws EpochOver.
  void run(Plan first);

 private:
  Verdicts arbitrate(std::span<const Letter> landing) override;
  void update_borders() override;
  void trade(StepOutput& produced) override;
  void committed() override {}

  void open(const Plan& plan);
  void adopt(std::unique_ptr<World> world);
  void step();
  void conclude();
  void send_borders(std::span<const Region* const> changed);
  void report(Done done);
  Plan await_plan();

  // stint_handover.cpp
  void send_commons();
  void join();
  void give_away(const Ownership& next);
  void take_over();
  void hand_over();
  Share share() const;

  // stint_scripts.cpp
  std::map<Member, Holdings> trade_holdings(std::span<const Player> scripted);
  std::vector<Done::Orders> run_scripts(std::span<const Player> players, const std::map<Member, Holdings>& holdings);
  Borrower borrower_for(Tick tick);
  void lend();

  // Answers the others meanwhile.
  void wait(Clock::Time longest);
  std::string await(Topic topic, Tick tick, Member from);
  std::vector<Member> others_among(std::vector<Member> workers) const;
  // For code that the core calls, which cannot be thrown through. Once something has failed, it does nothing.
  void sheltered(const std::function<void()>& work);
  void rethrow_failure() const;

  const Host& host_;
  const WorkerOptions& options_;
  Station& station_;
  Post& post_;
  const Game& game_;
  Member self_;
  Moment now_;
  Logbook logbook_;
  Plan plan_;
  std::optional<Ownership> ownership_;
  std::unique_ptr<World> world_;
  Roll roll_;
  std::map<Member, Feed> feeds_;
  PartWriter writer_;
  KeptServices kept_services_;
  CargoReader::Landmarks landmarks_;
  std::optional<Tick> lending_;  // The tick whose state the world shows, while it may be lent.
  std::set<Member> wanting_samples_;
  std::exception_ptr failure_;
  Trade trade_;
  Clock::Time effort_at_start_{};
  Clock::Time next_incident_report_at_{};
  std::optional<Clock::Time> leaving_since_;
};

}  // namespace myriad::cluster
