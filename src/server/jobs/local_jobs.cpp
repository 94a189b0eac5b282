#include "server/jobs/local_jobs.h"

#include <algorithm>
#include <iterator>

#include "sim/game/command_checks.h"
#include "sim/query/region_lookup.h"

namespace myriad {
namespace {

constexpr size_t most_base_terrain_chunks = 4096;

}  // namespace

void LocalJobs::run(const Survey& survey, std::vector<Input>& inputs) {
  simulation_of(survey).parallel().for_each(queue_.size(),
                                            [&](size_t index, size_t /*lane*/) { perform(survey, queue_[index]); });
  for (LocalJob& local : queue_) {
    if (local.player != 0) costs_.note(local.player, local.job, local.cost);
    std::ranges::move(local.inputs, std::back_inserter(inputs));
  }
  if (!queue_.empty()) base_terrain_.trim(most_base_terrain_chunks);
  queue_.clear();
}

void LocalJobs::perform(const Survey& survey, LocalJob& local) {
  const JobKind& job = game_.jobs->table[local.job];
  std::unique_ptr<Simulation> staged;
  if (local.ballot != nullptr) {
    staged = local.ballot->task.scene.stage(base_terrain_);
    local.brief = protocol::as_sent(local.ballot->task.brief);
  }
  const JobCosts::Time start = JobCosts::now();
  const std::vector<Value> commands =
      staged ? job.duty.perform(Survey(*staged), local.brief) : job.duty.perform(survey, local.brief);
  local.cost = JobCosts::now() - start;
  if (staged) local.ballot->server_answer = protocol::write_answer(job, commands);
  if (local.player == 0) return;
  for (const Value& command : commands) {
    if (auto inputs = check_command(survey, local.player, command))
      std::ranges::move(*inputs, std::back_inserter(local.inputs));
  }
}

}  // namespace myriad
