#include "server/handlers/view_handler.h"

#include <fmt/core.h>

#include "protocol/session/json_frames.h"

namespace myriad {

ViewHandler::ViewHandler(const SessionContext& context, RequestRouter& router, Viewers& world_viewers)
    : context_(context),
      world_viewers_(world_viewers),
      look_rates_(context.sessions,
                  TokenBucket(context.limits.looks_per_second, 2.0 * context.limits.looks_per_second)),
      resend_rates_(context.sessions, TokenBucket(1, 2)) {
  router.add(type_of<protocol::LookAround>(), std::bind_front(&ViewHandler::look, this));
  router.add(type_of<protocol::Resend>(), std::bind_front(&ViewHandler::resend, this));
  for (const Type* type : {&type_of<protocol::Viewports>(), &type_of<protocol::Camera>(), &type_of<protocol::Ack>()})
    router.add(*type, std::bind_front(&ViewHandler::forward, this));
}

void ViewHandler::look(Session& session, const protocol::Request& request) {
  Outbox& outbox = context_.outbox;
  if (!session.json) return forward(session, request);  // To be refused.
  if (session.stage == Session::Stage::behind)
    return outbox.refuse_temporarily(session, request.id, "read what has been sent before looking again");
  if (!look_rates_[session].take(context_.clock.now())) {
    return outbox.refuse_temporarily(
        session, request.id, fmt::format("too many looks: the limit is {} a second", context_.limits.looks_per_second));
  }
  SessionHost* host = session.host;
  if (host == nullptr || host->world() == nullptr || host->view_of(session) == 0)
    return outbox.refuse(session, request.id, "you have no place in a world or a match to look from");
  const bool survived = host->run_game_code([&] {
    if (session.viewers() != nullptr) return forward(session, request);
    outbox.send(
        {session.connection, true, protocol::json_seen(Survey(*host->world()), host->view_of(session), request.id)});
  });
  if (!survived) outbox.refuse(session, request.id, "the match has crashed");
}

void ViewHandler::resend(Session& session, const protocol::Request& request) {
  if (session.json) return forward(session, request);  // To be refused.
  if (session.viewers() == nullptr || session.stage == Session::Stage::behind ||
      !resend_rates_[session].take(context_.clock.now()))
    return;
  context_.metrics.add(Metrics::Count::checksum_failures);
  forward(session, request);
}

void ViewHandler::forward(Session& session, const protocol::Request& request) {
  // A client may set up its view before it enters the world.
  Viewers* viewers = session.viewers();
  (viewers != nullptr ? *viewers : world_viewers_).handle(session, request);
}

}  // namespace myriad
