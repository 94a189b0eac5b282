// Helping clients, and the computer players' turns.
#include <fmt/core.h>

#include <iterator>

#include "net/address/address_limits.h"
#include "server/gateway/gateway.h"

namespace myriad {

bool Gateway::serve_jobs(Session& session, const protocol::Request& request) {
  const auto* answer = request.body.as<protocol::JobAnswer>();
  const auto* help = request.body.as<protocol::SetHelping>();
  if (answer == nullptr && help == nullptr) return false;
  if (session.json) {
    refuse(session, request.id, "jobs are for the binary protocol");
  } else if (answer != nullptr) {
    jobs_.hear(session.connection, *answer);
  } else if (!help->on) {
    jobs_.discharge(session.connection);
    reply(session, request.id, Value::of(protocol::HelperStatus{}));
  } else if (!session.moves.take(clock_.now())) {
    refuse(session, request.id, fmt::format("too many offers of help: the limit is {} a second", moves_per_second),
           true);
  } else if (const auto helping =
                 jobs_.enlist(session.connection, session.player, net::site_of(session.visitor().address))) {
    reply(session, request.id, Value::of(*helping));
  } else {
    refuse(session, request.id, helping.error());
  }
  return true;
}

void Gateway::play_scripts(const JobManager::Taken& taken) {
  sequencer_.submit(jobs_.play(Survey(world()), taken));
  std::ranges::move(jobs_.take_frames(), std::back_inserter(outgoing_));
}

}  // namespace myriad
