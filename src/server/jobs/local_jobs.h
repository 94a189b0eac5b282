// The jobs that the server does itself this tick, and what each kind has cost it.
#pragma once

#include <vector>

#include "server/jobs/ballot.h"
#include "server/jobs/job_costs.h"

namespace myriad {

class LocalJobs {
 public:
  explicit LocalJobs(const Simulation& world) : game_(world.game()), base_terrain_(world.terrain().spec()) {}

  // To be done in the world as it is.
  void add(Player player, size_t job, const Value& brief) { queue_.push_back({player, job, brief}); }
  // To be done in the ballot's scene, which gives the ballot the server's answer. Its commands are submitted only if
  // `submit` is set. The ballot must last until `run`.
  void add(Ballot& ballot, bool submit) {
    queue_.push_back({submit ? ballot.player : 0, ballot.task.job, {}, &ballot});
  }
  // Does them in parallel, and appends their inputs.
  void run(const Survey& survey, std::vector<Input>& inputs);

  JobCosts::Time expected_cost(Player player, size_t job) const { return costs_.expected(player, job); }

 private:
  struct LocalJob {
    Player player = 0;  // Zero if its commands are not wanted.
    size_t job = 0;
    Value brief = {};
    Ballot* ballot = nullptr;
    std::vector<Input> inputs = {};
    JobCosts::Time cost = {};
  };

  void perform(const Survey& survey, LocalJob& local);

  const Game& game_;
  Terrain base_terrain_;  // As generated, without edits. Scenes are built on it.
  JobCosts costs_;
  std::vector<LocalJob> queue_;
};

}  // namespace myriad
