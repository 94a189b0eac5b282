#include "server/handlers/lobby_handler.h"

#include <utility>

namespace myriad {
namespace {

// Generating a world is the most expensive thing that a request can cause.
constexpr double cost_of_starting = 5;
constexpr const char* binary_only = "that is for the binary protocol";

Room* room_of(const Session& session) { return dynamic_cast<Room*>(session.host); }

}  // namespace

LobbyHandler::LobbyHandler(const SessionContext& context, RequestRouter& router, CostlyRequestLimit& limit,
                           Lobby& lobby, SlowClients& slow_clients)
    : outbox_(context.outbox), limit_(limit), lobby_(lobby), slow_clients_(slow_clients) {
  router.add(*this, &LobbyHandler::list_rooms);
  router.add(*this, &LobbyHandler::create_room);
  router.add(*this, &LobbyHandler::leave_room);
  router.add(*this, &LobbyHandler::set_room);
  router.add(*this, &LobbyHandler::take_seat);
  router.add(*this, &LobbyHandler::allow_watching);
  router.add(*this, &LobbyHandler::watch_seat);
  router.add(*this, &LobbyHandler::start_match);
  router.add(*this, &LobbyHandler::pause);
  router.add(*this, &LobbyHandler::report_progress);
  router.add(*this, &LobbyHandler::report_desync);
}

void LobbyHandler::list_rooms(Session& session, uint64_t request, const protocol::ListRooms& /*list*/) {
  if (limit_.allow(session, request)) outbox_.reply(session, request, Value::of(lobby_.list(session.player)));
}

void LobbyHandler::create_room(Session& session, uint64_t request, const protocol::CreateRoom& setup) {
  if (limit_.allow(session, request)) outbox_.reply_with_outcome(session, request, lobby_.create(session, setup));
}

void LobbyHandler::leave_room(Session& session, uint64_t request, const protocol::LeaveRoom& /*leave*/) {
  if (!limit_.allow(session, request)) return;
  return_to_lobby(session, "you have left");
  outbox_.reply(session, request, Value::of(protocol::Done{}));
}

void LobbyHandler::set_room(Session& session, uint64_t request, const protocol::SetRoom& setup) {
  if (Room* room = room_for(session, request))
    outbox_.reply_with_outcome(session, request, room->configure(session.player, setup));
}

void LobbyHandler::take_seat(Session& session, uint64_t request, const protocol::TakeSeat& seat) {
  if (Room* room = room_for(session, request))
    outbox_.reply_with_outcome(session, request, room->take_seat(session, seat));
}

void LobbyHandler::allow_watching(Session& session, uint64_t request, const protocol::AllowWatching& allow) {
  if (Room* room = room_for(session, request))
    outbox_.reply_with_outcome(session, request, room->allow_watching(session.player, allow.allowed));
}

void LobbyHandler::watch_seat(Session& session, uint64_t request, const protocol::WatchSeat& watch) {
  if (Room* room = room_for(session, request))
    outbox_.reply_with_outcome(session, request, room->watch(session.player, watch.seat));
}

void LobbyHandler::start_match(Session& session, uint64_t request, const protocol::StartMatch& /*start*/) {
  if (Room* room = room_for(session, request, cost_of_starting))
    outbox_.reply_with_outcome(session, request, lobby_.start(*room, session.player));
}

void LobbyHandler::pause(Session& session, uint64_t request, const protocol::Pause& pause) {
  if (Room* room = room_for(session, request))
    outbox_.reply_with_outcome(session, request, room->pause(session.player, pause.paused));
}

void LobbyHandler::report_progress(Session& session, uint64_t request, const protocol::MatchProgress& progress) {
  if (session.json) return outbox_.refuse(session, request, binary_only);
  slow_clients_.report_progress(session, progress.tick);
}

void LobbyHandler::report_desync(Session& session, uint64_t request, const protocol::DesyncDump& dump) {
  if (session.json) return outbox_.refuse(session, request, binary_only);
  // The room may have closed while this was on its way.
  Room* room = room_of(session);
  if (room != nullptr && !room->receive_desync_dump(session, dump))
    return_to_lobby(session, "your copy of the match has differed too often");
}

Room* LobbyHandler::room_for(Session& session, uint64_t request, double cost) {
  if (!limit_.allow(session, request, CostlyRequestLimit::lobby_requests, cost)) return nullptr;
  Room* room = room_of(session);
  if (room == nullptr) outbox_.refuse(session, request, "you are in no room");
  return room;
}

void LobbyHandler::return_to_lobby(Session& session, std::string reason) {
  session.leave_host(true);
  outbox_.notify(session, Value::of(protocol::LeftRoom{std::move(reason)}));
}

}  // namespace myriad
