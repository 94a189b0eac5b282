// Moves connections among the world, the lobby and its rooms.
#include <fmt/core.h>

#include "server/gateway/gateway.h"

namespace myriad {
namespace {

// Laying out a world is the dearest thing that a request can cause.
constexpr double moves_to_start = 5;

template <class... Requests>
bool is_any_of(const Value& body) {
  return ((body.as<Requests>() != nullptr) || ...);
}

}  // namespace

bool Gateway::serve_lobby(Session& session, const protocol::Request& request) {
  using namespace protocol;
  const Value& body = request.body;
  if (is_any_of<MatchProgress, DesyncDump>(body)) {
    hear_peer(session, request);
  } else if (!is_any_of<ListRooms, CreateRoom, SetRoom, JoinRoom, TakeSeat, StartMatch, Pause, LeaveRoom, EnterWorld>(
                 body)) {
    return false;
  } else if (!session.moves.take(clock_.now(), is_any_of<StartMatch>(body) ? moves_to_start : 1)) {
    refuse(session, request.id, fmt::format("too many lobby requests: the limit is {} a second", moves_per_second),
           true);
  } else if (is_any_of<ListRooms>(body)) {
    reply(session, request.id, Value::of(lobby_.list(session.player)));
  } else if (const auto* entry = body.as<EnterWorld>()) {
    enter_world(session, request.id, entry->ticket);
  } else {
    const Objection refused = act_in_lobby(session, body);
    deliver_posts();
    reply(session, request.id, refused ? Value::of(*refused) : Value::of(Done{}));
  }
  return true;
}

Objection Gateway::act_in_lobby(Session& session, const Value& request) {
  const auto* plan = request.as<protocol::CreateRoom>();
  if (const auto* join = request.as<protocol::JoinRoom>(); join != nullptr || plan != nullptr) {
    Objection refused =
        join != nullptr ? lobby_.join(session.visitor(), *join) : lobby_.create(session.visitor(), *plan);
    if (!refused) leave_world(session);
    return refused;
  }
  if (request.as<protocol::LeaveRoom>() != nullptr) {
    send_to_lobby(session, "you have left");
    return {};
  }
  Room* room = lobby_.room_of(session.connection);
  if (room == nullptr) return objection("you are in no room");
  if (const auto* change = request.as<protocol::SetRoom>()) return room->plan(session.player, *change);
  if (const auto* seat = request.as<protocol::TakeSeat>()) return room->take_seat(session.visitor(), *seat);
  if (const auto* pause = request.as<protocol::Pause>()) return room->pause(session.player, pause->paused);
  return lobby_.start(*room, session.player);
}

void Gateway::hear_peer(Session& session, const protocol::Request& request) {
  if (session.json) return refuse(session, request.id, "that is for the binary protocol");
  // These may have crossed with the news that the room has closed.
  Room* room = lobby_.room_of(session.connection);
  if (room == nullptr) return;
  if (const auto* progress = request.body.as<protocol::MatchProgress>()) {
    room->hear(session.connection, *progress);
  } else if (!room->hear(session.connection, *request.body.as<protocol::DesyncDump>())) {
    send_to_lobby(session, "your copy of the match has differed too often");
  }
  deliver_posts();
}

void Gateway::leave_world(Session& session) {
  session.in_world = false;
  worker_.replicator().remove_viewer(session.connection);
}

void Gateway::send_to_lobby(Session& session, std::string reason) {
  leave_world(session);
  lobby_.leave(session.connection, true);
  deliver_posts();
  reply(session, 0, Value::of(protocol::LeftRoom{std::move(reason)}));
}

void Gateway::enter_world(Session& session, uint64_t request, std::string ticket) {
  if (!lobby_.has_world()) return refuse(session, request, "this server has matches, but no world");
  if (session.in_world) return refuse(session, request, "you are in the world already");
  if (is_backed_up()) return refuse(session, request, "the world is paused; try again later", true);
  lobby_.leave(session.connection, true);
  deliver_posts();
  session.in_world = true;
  session.login_request = request;
  session.ticket = std::move(ticket);
  session.briefed.clear();
  arrive(session);
}

void Gateway::run_matches() {
  lobby_.run_due(world().parallel());
  deliver_posts();
}

void Gateway::end_matches() {
  lobby_.end_matches();
  flush();
}

void Gateway::deliver_posts() {
  for (OutgoingFrame& post : lobby_.take_posts()) {
    Session* session = find(post.connection);
    if (session == nullptr) continue;
    if (post.reply) {
      reply(*session, 0, std::move(post.reply));
    } else {
      outgoing_.push_back({post.connection, false, std::move(post.frame)});
    }
  }
}

}  // namespace myriad
