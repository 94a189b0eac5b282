// Requests from clients that help with the computer players' jobs, and those players' turns.
#pragma once

#include "server/gateway/request_router.h"
#include "server/handlers/costly_request_limit.h"
#include "server/jobs/job_manager.h"
#include "server/sequencer.h"

namespace myriad {

class JobHandler {
 public:
  JobHandler(const SessionContext& context, RequestRouter& router, CostlyRequestLimit& limit, Sequencer& sequencer,
             const JobContext& jobs);

  // Submits the inputs of the computer players that are not taken. Call once a tick, before sealing it.
  void play_scripts(const IsTaken& taken);
  // There are no helpers, and no open jobs.
  bool is_idle() const { return jobs_.is_idle(); }

 private:
  void set_helping(Session& session, uint64_t request, const protocol::SetHelping& helping);
  void answer(Session& session, uint64_t request, const protocol::JobAnswer& answer);

  Outbox& outbox_;
  CostlyRequestLimit& limit_;
  Sequencer& sequencer_;
  JobManager jobs_;
};

}  // namespace myriad
