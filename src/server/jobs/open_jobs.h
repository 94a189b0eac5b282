// The jobs that are out with helpers: their offers, the votes on their answers, and the reputation that those earn.
// A job whose vote fails, or is audited, goes to LocalJobs.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/jobs/assignments.h"
#include "server/jobs/job_context.h"
#include "server/jobs/local_jobs.h"

namespace myriad {

class OpenJobs {
 public:
  static constexpr size_t most = 4096;
  using Send = std::function<void(net::Connection, std::string frame)>;

  OpenJobs(const JobContext& context, Helpers& helpers, const Assignments& assignments, LocalJobs& local, Send send);

  bool is_empty() const { return ballots_.empty(); }
  bool is_full() const { return ballots_.size() >= most; }

  // Offers the job to the panel. Unless that has enough voters, it is only a trial, and the server does the job too.
  const Ballot& open(Player player, size_t job, const Value& brief, JobScene scene, std::span<Helper* const> panel,
                     bool has_quorum);
  // Has the server finish the player's last job of this kind, if it is still open.
  void take_back_latest(Player player, size_t job);
  // An answer that nobody is waiting for is ignored.
  void receive_answer(net::Connection connection, const protocol::JobAnswer& answer);
  void withdraw_votes_of(net::Connection connection);

  // Call these two once a tick, before and after LocalJobs::run.
  // Appends the inputs of the jobs that helpers agree on, and reassigns or takes back those that are late.
  void count_votes(const Survey& survey, const IsTaken& taken, std::vector<Input>& inputs);
  // Rewards right answers, excludes helpers for wrong ones, and drops the jobs that are finished.
  void score_and_retire(const std::function<void(Player)>& on_role_changed);

 private:
  void offer(Ballot& ballot, Helper& helper, std::span<const RegionKey> known);
  void review(const Survey& survey, Ballot& ballot, const IsTaken& taken, std::vector<Input>& inputs);
  void mark_overdue_votes(Ballot& ballot);
  bool accept(const Survey& survey, Ballot& ballot, std::vector<Input>& inputs);
  bool reassign(Ballot& ballot);
  void recompute(Ballot& ballot, Metrics::Count reason);
  void score(Ballot& ballot, const std::function<void(Player)>& on_role_changed);

  const JobContext& context_;
  Helpers& helpers_;
  const Assignments& assignments_;
  LocalJobs& local_;
  Send send_;
  Random audits_;
  uint64_t last_id_;
  std::map<uint64_t, Ballot> ballots_;
  std::map<std::pair<Player, size_t>, uint64_t> latest_;  // The open ballot of each player and job.
};

}  // namespace myriad
