// Passes for UDP. A connection that is made with one is, to the gateway, like any other.
#include <fmt/core.h>

#include "protocol/session/udp_pass.h"
#include "server/gateway/gateway.h"

namespace myriad {

bool Gateway::serve_udp(Session& session, const protocol::Request& request) {
  if (request.body.as<protocol::AskUdpPass>() == nullptr) return false;
  if (session.json) {
    refuse(session, request.id, "UDP is for the binary protocol");
  } else if (!session.moves.take(clock_.now())) {
    refuse(session, request.id, fmt::format("too many passes: the limit is {} a second", moves_per_second), true);
  } else if (auto pass =
                 network_.issue_pass({session.connection, session.applicant.address, session.applicant.exempt})) {
    reply(session, request.id, Value::of(protocol::UdpPass{pass->port, pass->id, pass->key}));
  } else {
    refuse(session, request.id, pass.error());
  }
  return true;
}

}  // namespace myriad
