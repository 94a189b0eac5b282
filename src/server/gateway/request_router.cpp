#include "server/gateway/request_router.h"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace myriad {
namespace {

constexpr size_t most_held_requests = 16;

}  // namespace

void RequestRouter::check_complete(const Game& game) const {
  for (const Type* type : protocol::request_types(&game)) {
    if (!routes_.contains(type)) throw std::logic_error(fmt::format("the request \"{}\" has no handler", type->name));
  }
}

void RequestRouter::route(Session& session, const protocol::Request& request) {
  if (session.stage == Session::Stage::closing) return;
  if (session.awaits_welcome() || session.awaits_room) {
    std::vector<protocol::Request>& held = held_[session];
    if (held.size() == most_held_requests)
      return outbox_.refuse_temporarily(session, request.id, "wait for the welcome");
    held.push_back(request);
  } else if (session.is_welcomed() || request.body.as<protocol::Login>() != nullptr) {
    if (session.host == nullptr || !session.host->forward(session, request))
      routes_.at (&request.body.type())(session, request);
  } else {
    outbox_.refuse(session, request.id, "log in first, and wait for the welcome");
  }
}

void RequestRouter::route_held(Session& session) {
  for (const protocol::Request& request : std::exchange(held_[session], {})) route(session, request);
}

}  // namespace myriad
