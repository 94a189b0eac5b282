#include "client/jobs/job_runner.h"

#include "protocol/jobs/frames.h"
#include "protocol/jobs/messages.h"
#include "protocol/session/frames.h"

namespace myriad {
namespace {

constexpr size_t most_chunks_kept_for_jobs = 1024;

std::string answer_frame(uint64_t job, std::string commands) {
  return protocol::request_frame(nullptr, {0, Value::of(protocol::JobAnswer{job, std::move(commands)})});
}

}  // namespace

std::string JobRunner::answer(const Task& task) {
  if (untouched_.spec() != task.scene.terrain()) untouched_ = Terrain(task.scene.terrain());
  untouched_.trim(most_chunks_kept_for_jobs);
  const JobKind& job = task.scene.game().jobs->table[task.job];
  return answer_frame(task.id, protocol::write_answer(job, task.perform(untouched_)));
}

std::string JobRunner::decline(uint64_t job) { return answer_frame(job, ""); }

}  // namespace myriad
