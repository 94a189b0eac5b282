// From a frame to its answer.
#include <fmt/core.h>

#include <utility>

#include "protocol/session/frames.h"
#include "protocol/session/json_frames.h"
#include "server/gateway/gateway.h"
#include "sim/game/referee.h"

namespace myriad {
namespace {

constexpr size_t most_held_requests = 16;

// The items in a command's lists of ids.
size_t units_named_by(const Value& command) {
  size_t units = 0;
  for (const Field& field : command.type().fields) {
    if (field.type.form == Form::list && field.type.element->form == Form::id)
      units += field.type.count(field.in(command.data()));
  }
  return units;
}

Value over_limit(std::string reason) {
  return Value::of(protocol::Refused{.reason = std::move(reason), .retry = true});
}

bool is_command(const Game& game, const Value& body) {
  return body && std::ranges::count(game.commands, &body.type(), &CommandType::type) != 0;
}

}  // namespace

void Gateway::read(Session& session, const net::Event& event) {
  metrics_.add(Metrics::Count::received_bytes, static_cast<double>(event.data.size()));
  if (!session.bytes.take(clock_.now(), static_cast<double>(event.data.size()))) {
    return close(session, fmt::format("too much data: the limit is {} bytes a second", limits_.bytes_per_second));
  }
  if (session.json != (event.type == net::Event::Type::text)) {
    const std::string reason =
        session.json ? "myriad.json takes only text frames" : "myriad.bits takes only binary frames";
    refuse(session, 0, reason);
    return close(session, reason);
  }
  protocol::ParsedRequest parsed;
  if (session.json) {
    parsed = protocol::read_json_request(&game(), event.data);
  } else if (auto request = protocol::read_request_frame(game(), event.data, rules_hash_)) {
    parsed.request = *request;
  } else {
    // A person types JSON and deserves another try; bad bits mean a broken program.
    return close(session, request.error());
  }
  const protocol::Request& request = parsed.request;
  const bool frequent = request.body && request.body.type().frequent;
  if ((frequent ? session.frequent : session.requests).take(clock_.now())) {
    return parsed.error.empty() ? serve(session, request) : refuse(session, request.id, parsed.error);
  }
  const Value refusal = over_limit(fmt::format("too many requests: the limit is {} a second",
                                               frequent ? frequent_per_second : limits_.requests_per_second));
  if (session.is_welcomed() && !frequent && is_command(game(), request.body) &&
      !history_.recall(session.player, session.client, request.id)) {
    history_.record(session.player, session.client, {request.id, refusal});
  }
  reply(session, request.id, refusal);
}

void Gateway::serve(Session& session, const protocol::Request& request) {
  const Value& body = request.body;
  if (session.stage == Session::Stage::closing) return;
  if (session.is_waiting()) {
    if (session.held.size() == most_held_requests) return refuse(session, request.id, "wait for the welcome", true);
    session.held.push_back(request);
  } else if (const auto* login = body.as<protocol::Login>()) {
    log_in(session, request.id, *login);
  } else if (!session.is_welcomed()) {
    refuse(session, request.id, "log in first, and wait for the welcome");
  } else if (const auto* details = body.as<protocol::Register>()) {
    register_guest(session, request.id, *details);
  } else if (const auto* change = body.as<protocol::ChangePassword>()) {
    authenticator_.change_password(session.applicant, {session.player, session.token}, *change,
                                   [this, id = request.id, connection = session.connection](const Objection& refused) {
                                     if (Session* asker = find(connection))
                                       reply(*asker, id, refused ? Value::of(*refused) : Value::of(protocol::Done{}));
                                   });
  } else if (body.as<protocol::LogOut>() != nullptr) {
    log_out(session, request.id);
  } else if (Replicator::is_view_request(body)) {
    serve_view(session, request);
  } else if (!serve_lobby(session, request) && !serve_chat(session, request) && !serve_udp(session, request) &&
             !serve_jobs(session, request)) {
    command(session, request);
  }
}

void Gateway::command(Session& session, const protocol::Request& request) {
  // A frequent command is never sent again, and may overtake earlier ones, so it has no place in the history.
  const bool remembered = !request.body.type().frequent;
  if (remembered && repeat_answer(session, request.id)) return;
  const Value answer = judge(session, request);
  if (remembered) history_.record(session.player, session.client, {request.id, answer});
  // In the world, an acceptance is sent when its tick is durable.
  if (!session.in_world || answer.as<protocol::Accepted>() == nullptr) reply(session, request.id, answer);
}

bool Gateway::repeat_answer(Session& session, uint64_t request) {
  const Value answer = history_.recall(session.player, session.client, request);
  if (!answer) return false;
  metrics_.add(Metrics::Count::commands_repeated);
  if (const auto* accepted = answer.as<protocol::Accepted>();
      session.in_world && accepted != nullptr && accepted->tick > world().tick()) {
    echoes_.push_back({session.connection, request, accepted->tick});
  } else {
    reply(session, request, answer);
  }
  return true;
}

Value Gateway::judge(Session& session, const protocol::Request& request) {
  const size_t units = units_named_by(request.body);
  if (units > limits_.units_per_command) {
    return Value::of(protocol::Refused{
        fmt::format("the command names {} units: the limit is {}", units, limits_.units_per_command)});
  }
  if (!session.units.take(clock_.now(), static_cast<double>(units))) {
    return over_limit(fmt::format("too many units ordered: the limit is {} a second", limits_.units_per_second));
  }
  if (Room* room = lobby_.room_of(session.connection)) return room->order(session.player, request.body);
  if (!session.in_world) return Value::of(protocol::Refused{"you are in neither the world nor a match"});
  // Everyone's first command of a tick gets in, so that a crowd of flooders cannot shut out the rest.
  const bool first = session.last_command_tick != sequencer_.submit({});
  if (first ? is_backed_up() : sequencer_.inputs_waiting() >= limits_.inputs_per_tick) {
    return over_limit(fmt::format("the tick is full: the limit is {} inputs", limits_.inputs_per_tick));
  }
  auto inputs = check_command(Survey(world()), session.player, request.body);
  if (!inputs) return Value::of(protocol::Refused{inputs.error()});
  const Receipt receipt = {session.connection, request.id, session.player,
                           request.id == 0 || request.body.type().frequent ? 0 : session.client};
  session.last_command_tick = sequencer_.submit(std::move(*inputs), receipt);
  return Value::of(protocol::Accepted{session.last_command_tick});
}

void Gateway::serve_view(Session& session, const protocol::Request& request) {
  if (session.json && request.body.as<protocol::LookAround>() != nullptr && !may_look_at_world(session, request.id))
    return;
  if (!session.json && request.body.as<protocol::Resend>() != nullptr) {
    if (!session.in_world || session.stage == Session::Stage::behind || !session.resends.take(clock_.now())) return;
    metrics_.add(Metrics::Count::checksum_failures);
  }
  ViewReply answer = worker_.replicator().handle(session.viewer(), session.view, request);
  if (!answer.frame.empty()) outgoing_.push_back({session.connection, session.json, std::move(answer.frame)});
  if (answer.body) reply(session, request.id, std::move(answer.body));
}

// If not, the request has been answered.
bool Gateway::may_look_at_world(Session& session, uint64_t request) {
  const Room* room = lobby_.room_of(session.connection);
  if (session.stage == Session::Stage::behind) {
    refuse(session, request, "read what has been sent before looking again", true);
  } else if (!session.looks.take(clock_.now())) {
    refuse(session, request, fmt::format("too many looks: the limit is {} a second", limits_.looks_per_second), true);
  } else if (room == nullptr && session.in_world) {
    return true;
  } else if (room == nullptr || room->world() == nullptr || room->seat_of(session.player) == 0) {
    refuse(session, request, "you have no place in a world or a match to look from");
  } else {
    outgoing_.push_back({session.connection, true,
                         protocol::json_seen(Survey(*room->world()), room->seat_of(session.player), request)});
  }
  return false;
}

}  // namespace myriad
