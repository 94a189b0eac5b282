// Decides who does each duty of the computer players: helping clients where that pays (OpenJobs), and otherwise the
// server (LocalJobs). Every job is settled by its deadline, and its commands are checked like any player's. It reads
// only the regions that each player sees into, so it works on a part of the world. See docs/maintainers/jobs.md.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "server/jobs/open_jobs.h"

namespace myriad {

class JobManager {
 public:
  explicit JobManager(const JobContext& context);
  JobManager(const JobManager&) = delete;
  JobManager& operator=(const JobManager&) = delete;

  Result<protocol::HelperStatus> add_helper(net::Connection connection, Player player, std::string address);
  // Its jobs go to others.
  void remove_helper(net::Connection connection);
  void receive_answer(net::Connection connection, const protocol::JobAnswer& answer) {
    open_.receive_answer(connection, answer);
  }

  bool is_idle() const { return helpers_.size() == 0 && open_.is_empty(); }
  // Call once a tick, after its packets have been queued. Returns the inputs of all the computer players.
  std::vector<Input> play(const IsTaken& taken);
  std::vector<net::Outgoing> take_frames() { return std::exchange(frames_, {}); }

 private:
  bool may_go_out(const JobKind& job) const;
  void schedule(const Survey& survey, Player player, size_t job, const Value& brief);
  // False if it does not pay, or nobody can take it.
  bool hand_out(const Survey& survey, Player player, size_t job, const Value& brief);
  void send(net::Connection connection, std::string frame);
  void notify_role(Player player);

  JobContext context_;
  const Game& game_;
  Helpers helpers_;
  Assignments assignments_;
  LocalJobs local_;
  OpenJobs open_;
  std::vector<int64_t> header_bytes_;  // By job, as last offered.
  std::vector<net::Outgoing> frames_;
};

}  // namespace myriad
