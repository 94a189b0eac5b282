// The C interface to jobs.
#include "client/capi/c_handle.h"
#include "protocol/jobs/frames.h"

const MyriadBytes* MYRIAD_EXPORT(myriad_client_next_job)(MyriadClient* client) {
  const std::optional<myriad::Task> task = client->client.next_task();
  return client->lend(task ? myriad::protocol::write_work(*task) : "");
}

const MyriadBytes* MYRIAD_EXPORT(myriad_job_answer)(MyriadClient* client, const char* work, size_t size, bool willing) {
  using namespace myriad;
  const Result<Task> task = protocol::read_work(client->client.games(), {work, size});
  if (task) return client->lend(willing ? client->job_runner.answer(*task) : JobRunner::decline(task->id));
  client->failure = task.error();
  return client->lend("");
}
