// Offers of jobs.
#include "client/client.h"
#include "client/job_runner.h"
#include "protocol/jobs/frames.h"

namespace myriad {

void Client::hear_offer(BitReader& in) {
  if (!replica_) in.fail("a job came before its opening");
  if (!in.ok()) return;
  protocol::JobOffer offer = protocol::read_offer(in, replica_->world());
  if (!in.ok()) return;
  if (offer.task && helping_ && tasks_.size() < most_tasks_waiting) {
    tasks_.push_back(std::move(*offer.task));
  } else {
    outgoing_.push_back(JobRunner::decline(offer.id));
  }
}

std::optional<Task> Client::next_task() {
  if (tasks_.empty()) return std::nullopt;
  Task task = std::move(tasks_.front());
  tasks_.erase(tasks_.begin());
  return task;
}

}  // namespace myriad
