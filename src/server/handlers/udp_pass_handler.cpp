#include "server/handlers/udp_pass_handler.h"

namespace myriad {

UdpPassHandler::UdpPassHandler(const SessionContext& context, RequestRouter& router, CostlyRequestLimit& limit,
                               net::Network& network)
    : outbox_(context.outbox), limit_(limit), network_(network) {
  router.add(*this, &UdpPassHandler::issue_pass);
}

void UdpPassHandler::issue_pass(Session& session, uint64_t request, const protocol::AskUdpPass& /*ask*/) {
  if (session.json) return outbox_.refuse(session, request, "UDP is for the binary protocol");
  if (!limit_.allow(session, request, "passes")) return;
  const auto pass = network_.issue_pass({session.connection, session.remote.address, session.remote.exempt});
  if (!pass) return outbox_.refuse(session, request, pass.error());
  outbox_.reply(session, request, Value::of(protocol::UdpPass{pass->port, pass->id, pass->key}));
}

}  // namespace myriad
