#include "server/handlers/login_handler.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/logging.h"

namespace myriad {

LoginHandler::LoginHandler(const SessionContext& context, RequestRouter& router, AccountRegistry& registry,
                           Authenticator& authenticator, JoinHandler& joins)
    : context_(context),
      router_(router),
      registry_(registry),
      authenticator_(authenticator),
      joins_(joins),
      rules_hash_(protocol::rules_hash(context.game)) {
  router.add(*this, &LoginHandler::log_in);
  context.sessions.on_end([this](const Session& session) {
    if (session.player != 0 && !session.is_relayed()) registry_.leave(session.player);
  });
}

void LoginHandler::log_in(Session& session, uint64_t request, const protocol::Login& login) {
  Outbox& outbox = context_.outbox;
  if (session.player != 0) return outbox.refuse(session, request, "already logged in");
  if (!session.json && std::ranges::count(login.rules, rules_hash_) == 0) {
    const std::string reason =
        fmt::format("this client was built with other rules than the server's {}; update it", context_.game.name);
    return outbox.reply(session, request, Value::of(protocol::Refused{.reason = reason, .stale = true}));
  }
  if (const MaybeRefused refused = joins_.check_capacity()) return outbox.reply(session, request, Value::of(*refused));
  session.stage = Session::Stage::authenticating;
  session.client = login.client;
  session.streamed = login.streamed;
  const JoinHandler::Destination destination = {login.lobby, login.room, login.ticket};
  authenticator_.log_in(
      session.remote, login,
      [this, connection = session.connection, request, destination](const Authenticator::LoginResult& result) {
        Session* asker = context_.sessions.find(connection);
        const auto* player = std::get_if<AuthenticatedPlayer>(&result);
        if (asker == nullptr) {
          if (player != nullptr) registry_.leave(player->player);
        } else if (player == nullptr) {
          refuse(*asker, request, std::get<protocol::Refused>(result));
        } else {
          accept(*asker, *player);
          joins_.join(*asker, request, destination);
        }
      });
}

void LoginHandler::refuse(Session& session, uint64_t request, const protocol::Refused& refused) {
  context_.metrics.add(Metrics::Count::logins_refused);
  // Past a limit, a line for each attempt would let anyone fill the log.
  log_event(refused.retry ? LogLevel::debug : LogLevel::info, "login refused",
            {{"address", session.remote.address}, {"reason", refused.reason}});
  session.stage = Session::Stage::anonymous;
  context_.outbox.reply(session, request, Value::of(refused));
  router_.route_held(session);
}

void LoginHandler::accept(Session& session, const AuthenticatedPlayer& player) {
  session.player = player.player;
  session.token = player.token;
  close_superseded(session);
  context_.sessions.index_by_player(session);
  context_.metrics.add(Metrics::Count::logins);
  log_event(LogLevel::info, "player joined",
            {{"player", session.player},
             {"name", registry_.find(session.player)->name},
             {"connection", session.connection},
             {"address", session.remote.address}});
}

void LoginHandler::close_superseded(const Session& session) {
  // What a client's old connection still has in flight must not land after what it sends on its new one.
  for (Session* other : context_.sessions.of_player(session.player)) {
    if (session.client != 0 && other->client == session.client)
      context_.outbox.close(*other, "the client has connected again");
  }
  const uint32_t most = context_.limits.connections_per_player;
  if (const auto others = context_.sessions.of_player(session.player); others.size() >= most) {
    context_.outbox.dismiss(*others.front(), 0,
                            fmt::format("logged in elsewhere: the limit is {} connections a player", most));
  }
}

void LoginHandler::close_timed_out() {
  const uint32_t seconds = context_.limits.seconds_to_log_in;
  const Clock::Time now = context_.clock.now();
  for (Session& session : context_.sessions.all()) {
    if (session.stage == Session::Stage::anonymous && now - session.opened_at > std::chrono::seconds(seconds))
      context_.outbox.close(session, fmt::format("no login within {} s", seconds));
  }
}

}  // namespace myriad
