// One rate limit for each session's requests that cost more than a command: those about rooms and other players, UDP
// passes and offers of help.
#pragma once

#include <fmt/core.h>

#include <string_view>

#include "server/session/session_context.h"

namespace myriad {

class CostlyRequestLimit {
 public:
  static constexpr uint32_t per_second = 4;
  static constexpr std::string_view lobby_requests = "lobby requests";

  explicit CostlyRequestLimit(const SessionContext& context)
      : context_(context), buckets_(context.sessions, TokenBucket(per_second, 8.0 * per_second)) {}

  // Over the limit, it refuses the request as one of too many `what`, and returns false.
  bool allow(Session& session, uint64_t request, std::string_view what = lobby_requests, double cost = 1) {
    if (buckets_[session].take(context_.clock.now(), cost)) return true;
    context_.outbox.refuse_temporarily(session, request,
                                       fmt::format("too many {}: the limit is {} a second", what, per_second));
    return false;
  }

 private:
  SessionContext context_;
  PerSession<TokenBucket> buckets_;
};

}  // namespace myriad
