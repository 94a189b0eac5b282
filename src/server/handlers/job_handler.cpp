#include "server/handlers/job_handler.h"

#include <utility>

#include "net/address/address_limits.h"

namespace myriad {
namespace {

constexpr const char* jobs_are_binary = "jobs are for the binary protocol";

}  // namespace

JobHandler::JobHandler(const SessionContext& context, RequestRouter& router, CostlyRequestLimit& limit,
                       Sequencer& sequencer, const JobContext& jobs)
    : outbox_(context.outbox), limit_(limit), sequencer_(sequencer), jobs_(jobs) {
  router.add(*this, &JobHandler::set_helping);
  router.add(*this, &JobHandler::answer);
  context.sessions.on_end([this](const Session& session) { jobs_.remove_helper(session.connection); });
}

void JobHandler::set_helping(Session& session, uint64_t request, const protocol::SetHelping& helping) {
  if (session.json) return outbox_.refuse(session, request, jobs_are_binary);
  if (!helping.on) {
    jobs_.remove_helper(session.connection);
    return outbox_.reply(session, request, Value::of(protocol::HelperStatus{}));
  }
  if (!limit_.allow(session, request, "offers of help")) return;
  const auto status =
      jobs_.add_helper(session.connection, session.player, net::site_of(session.remote.limited_address()));
  if (!status) return outbox_.refuse(session, request, status.error());
  outbox_.reply(session, request, Value::of(*status));
}

void JobHandler::answer(Session& session, uint64_t request, const protocol::JobAnswer& answer) {
  if (session.json) return outbox_.refuse(session, request, jobs_are_binary);
  jobs_.receive_answer(session.connection, answer);
}

void JobHandler::play_scripts(const IsTaken& taken) {
  sequencer_.submit(jobs_.play(taken));
  for (net::Outgoing& frame : jobs_.take_frames()) outbox_.send(std::move(frame));
}

}  // namespace myriad
