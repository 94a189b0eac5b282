// Has the computer players' duties done by helping clients where it can, and by the server where it must. Every job is
// settled by its deadline, and its commands are checked like any player's. It reads only the regions that each player
// sees into, so it works on a part of the world. See docs/authors/jobs.md.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/jobs/assignments.h"
#include "server/jobs/ballot.h"
#include "server/jobs/job_costs.h"
#include "server/monitor/metrics.h"

namespace myriad {

class JobManager {
 public:
  // True for a computer player that is not this server's to play.
  using Taken = std::function<bool(Player)>;
  struct Setting {
    AccountRegistry& registry;
    Worker& worker;
    const Clock& clock;
    Metrics& metrics;
    JobLimits limits;
    bool predicted = true;  // Otherwise clients may learn nothing that their players cannot see.
    std::optional<uint64_t> seed;
  };

  static constexpr size_t most_open_jobs = 4096;

  explicit JobManager(const Setting& setting);

  Result<protocol::HelperStatus> enlist(net::Connection connection, Player player, std::string address);
  // Its jobs go to others.
  void discharge(net::Connection connection);
  // An answer that nobody is waiting for is passed over.
  void hear(net::Connection connection, const protocol::JobAnswer& answer);

  bool is_idle() const { return helpers_.size() == 0 && ballots_.empty(); }
  // Call once a tick, after its packets have been queued. Returns the inputs of all the computer players.
  std::vector<Input> play(const Survey& survey, const Taken& taken);
  std::vector<net::Outgoing> take_frames() { return std::exchange(frames_, {}); }

 private:
  // A job for the server: from a ballot's scene, or else from the world.
  struct Chore {
    Player player = 0;
    size_t job = 0;
    Value brief = {};
    Ballot* ballot = nullptr;
    std::vector<Input> inputs = {};
    JobCosts::Time taken = {};
  };

  // job_manager.cpp
  bool may_go_out(const JobKind& job) const;
  void pose(const Survey& survey, Player player, size_t number, const Value& brief);
  bool hand_out(const Survey& survey, Player player, size_t number, const Value& brief);
  void offer(Ballot& ballot, Helper& helper, std::span<const RegionKey> known);
  void do_chores(const Survey& survey);
  void send(net::Connection connection, std::string frame);
  void tell_role(Player player);

  // job_verdicts.cpp
  void review(const Survey& survey, Ballot& ballot, const Taken& taken);
  void call_time(Ballot& ballot);
  bool accept(const Survey& survey, Ballot& ballot);
  bool reassign(Ballot& ballot);
  void recompute(Ballot& ballot, Metrics::Count reason);
  void judge(Ballot& ballot);

  const Game& game_;
  Worker& worker_;
  AccountRegistry& registry_;
  const Clock& clock_;
  Metrics& metrics_;
  JobLimits limits_;
  bool predicted_;
  Helpers helpers_;
  Assignments assignments_;
  JobCosts costs_;
  Random audits_;
  Terrain untouched_;
  uint64_t last_id_;
  std::vector<int64_t> header_bytes_;  // By job, as last offered.
  std::map<uint64_t, Ballot> ballots_;
  std::map<std::pair<Player, size_t>, uint64_t> latest_;  // The open ballot of each player and job.
  std::vector<Chore> chores_;
  std::vector<Input> inputs_;
  std::vector<net::Outgoing> frames_;
};

}  // namespace myriad
