// From a login to its welcome.
#include <fmt/core.h>

#include <utility>

#include "base/logging.h"
#include "server/accounts/unicode.h"
#include "server/gateway/gateway.h"
#include "sim/game/referee.h"

namespace myriad {

void Gateway::log_in(Session& session, uint64_t request, const protocol::Login& login) {
  if (session.player != 0) return refuse(session, request, "already logged in");
  if (!session.json && std::ranges::count(login.rules, rules_hash_) == 0) {
    const std::string reason =
        fmt::format("this client was built with other rules than the server's {}; update it", game().name);
    return reply(session, request, Value::of(protocol::Refused{.reason = reason, .stale = true}));
  }
  if (is_backed_up()) return refuse(session, request, "the world is paused; try again later", true);
  session.stage = Session::Stage::applying;
  session.login_request = request;
  session.client = login.client;
  session.ticket = login.ticket;
  session.in_world = lobby_.has_world() && !login.lobby && login.room.empty();
  session.room_asked_for = login.room;
  authenticator_.log_in(session.applicant, login,
                        [this, connection = session.connection](const Authenticator::Verdict& verdict) {
                          conclude_login(connection, verdict);
                        });
}

void Gateway::conclude_login(net::Connection connection, const Authenticator::Verdict& verdict) {
  Session* session = find(connection);
  const auto* admission = std::get_if<Admission>(&verdict);
  if (session == nullptr) {
    if (admission != nullptr) registry_.leave(admission->player);
    return;
  }
  if (admission == nullptr) {
    const auto& refused = std::get<protocol::Refused>(verdict);
    metrics_.add(Metrics::Count::logins_refused);
    // Past a limit, a line for each attempt would let anyone fill the log.
    log_event(refused.retry ? LogLevel::debug : LogLevel::info, "login refused",
              {{"address", session->applicant.address}, {"reason", refused.reason}});
    session->stage = Session::Stage::anonymous;
    reply(*session, session->login_request, Value::of(refused));
    return serve_held(*session);
  }
  session->player = admission->player;
  session->token = admission->token;
  make_room_for(*session);
  players_.emplace(session->player, connection);
  metrics_.add(Metrics::Count::logins);
  log_event(LogLevel::info, "player joined",
            {{"player", session->player},
             {"name", registry_.find(session->player)->name},
             {"connection", connection},
             {"address", session->applicant.address}});
  arrive(*session);
}

void Gateway::arrive(Session& session) {
  session.stage = Session::Stage::arriving;
  session.welcome_due.reset();
  if (session.in_world && siblings_ != nullptr && !siblings_->is_supplied(session.player)) return;
  if (!session.in_world || registry_.is_seat(session.player)) return welcome(session);
  // On every login, because a crash may have kept the account and lost its start.
  const Survey survey(world());
  auto inputs = welcome_player(survey, session.player, session.ticket);
  session.welcome_due = sequencer_.submit(inputs ? std::move(*inputs) : std::vector<Input>()) + game().far_delay;
  if (!survey.regions_held_by(session.player).empty()) welcome(session);
}

void Gateway::make_room_for(const Session& session) {
  // What a client's old connection still has in flight must not land after what it sends on its new one.
  for (const net::Connection connection : connections_of(session.player)) {
    Session& other = sessions_.at(connection);
    if (session.client != 0 && other.client == session.client) close(other, "the client has connected again");
  }
  if (const auto others = connections_of(session.player); others.size() >= limits_.connections_per_player) {
    dismiss(sessions_.at(others.front()), 0,
            fmt::format("logged in elsewhere: the limit is {} connections a player", limits_.connections_per_player));
  }
}

void Gateway::welcome(Session& session) {
  const Account& account = *registry_.find(session.player);
  session.stage = Session::Stage::playing;
  open_view(session);

  const std::string code = std::exchange(session.room_asked_for, {});
  const Objection shut_out = code.empty() ? Objection() : lobby_.join(session.visitor(), {code});
  using protocol::Location;
  const Location place = session.in_world           ? Location::world
                         : code.empty() || shut_out ? Location::lobby
                                                    : Location::room;
  reply(session, session.login_request,
        Value::of(
            protocol::Welcome{Id{session.player}, world().tick(), session.token, account.name, account.muted, place}));
  deliver_posts();
  if (shut_out) reply(session, 0, Value::of(protocol::LeftRoom{shut_out->reason}));
  session.percent_told = 100;
  tell_speed(session);
  brief(session);
  serve_held(session);
}

void Gateway::serve_held(Session& session) {
  for (const protocol::Request& request : std::exchange(session.held, {})) serve(session, request);
}

void Gateway::register_guest(Session& session, uint64_t request, const protocol::Register& details) {
  const auto answer = [this, request, connection = session.connection, player = session.player,
                       name = composed(details.name)](std::optional<protocol::Refused> refused) {
    if (!refused) log_event(LogLevel::info, "guest registered", {{"player", player}, {"name", name}});
    if (Session* asker = find(connection)) {
      reply(*asker, request, refused ? Value::of(std::move(*refused)) : Value::of(protocol::Registered{name}));
    }
  };
  authenticator_.register_guest(session.applicant, session.player, details, answer);
}

void Gateway::log_out(Session& session, uint64_t request) {
  const std::string token = session.token;
  const Player player = session.player;
  for (const net::Connection connection : connections_of(player)) {
    Session& holder = sessions_.at(connection);
    if (holder.token == token) dismiss(holder, connection == session.connection ? request : 0, "logged out");
  }
  registry_.revoke_token(token);
}

}  // namespace myriad
