// Sends each request to the handler of its type. Handlers register in their constructors; they are in server/handlers.
// Only a login is served before the welcome, and requests that come between the two wait for it.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "server/session/session_context.h"

namespace myriad {

class RequestRouter {
 public:
  using Route = std::function<void(Session&, const protocol::Request&)>;

  explicit RequestRouter(const SessionContext& context) : outbox_(context.outbox), held_(context.sessions) {}

  void add(const Type& type, Route route) { routes_.emplace(&type, std::move(route)); }
  // The method is given the request's id and its body.
  template <class Handler, class Body>
  void add(Handler& handler, void (Handler::*method)(Session&, uint64_t, const Body&)) {
    add(type_of<Body>(), [&handler, method](Session& session, const protocol::Request& request) {
      (handler.*method)(session, request.id, *request.body.as<Body>());
    });
  }
  // Throws if a request that clients can send has no handler.
  void check_complete(const Game& game) const;

  void route(Session& session, const protocol::Request& request);
  // Call once the session's login, or its join of another gateway's room, has been answered.
  void route_held(Session& session);

 private:
  Outbox& outbox_;
  std::unordered_map<const Type*, Route> routes_;
  PerSession<std::vector<protocol::Request>> held_;
};

}  // namespace myriad
