// Issues passes for UDP. A connection that is made with one is, to the gateway, like any other.
#pragma once

#include "protocol/session/udp_pass.h"
#include "server/gateway/request_router.h"
#include "server/handlers/costly_request_limit.h"

namespace myriad {

class UdpPassHandler {
 public:
  UdpPassHandler(const SessionContext& context, RequestRouter& router, CostlyRequestLimit& limit,
                 net::Network& network);

 private:
  void issue_pass(Session& session, uint64_t request, const protocol::AskUdpPass& /*ask*/);

  Outbox& outbox_;
  CostlyRequestLimit& limit_;
  net::Network& network_;
};

}  // namespace myriad
