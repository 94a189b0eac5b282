// Requests about what a client sees. It applies their limits, and the host's Viewers answer them.
#pragma once

#include "server/gateway/request_router.h"
#include "server/session/viewers.h"

namespace myriad {

class ViewHandler {
 public:
  ViewHandler(const SessionContext& context, RequestRouter& router, Viewers& world_viewers);

 private:
  void look(Session& session, const protocol::Request& request);
  void resend(Session& session, const protocol::Request& request);
  void forward(Session& session, const protocol::Request& request);

  SessionContext context_;
  Viewers& world_viewers_;
  PerSession<TokenBucket> look_rates_;
  PerSession<TokenBucket> resend_rates_;
};

}  // namespace myriad
