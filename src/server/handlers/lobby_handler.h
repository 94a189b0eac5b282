// Requests about rooms and their matches.
#pragma once

#include <string>

#include "server/gateway/request_router.h"
#include "server/handlers/costly_request_limit.h"
#include "server/match/lobby.h"

namespace myriad {

class LobbyHandler {
 public:
  LobbyHandler(const SessionContext& context, RequestRouter& router, CostlyRequestLimit& limit, Lobby& lobby,
               SlowClients& slow_clients);

 private:
  void list_rooms(Session& session, uint64_t request, const protocol::ListRooms& /*list*/);
  void create_room(Session& session, uint64_t request, const protocol::CreateRoom& setup);
  void leave_room(Session& session, uint64_t request, const protocol::LeaveRoom& /*leave*/);
  void set_room(Session& session, uint64_t request, const protocol::SetRoom& setup);
  void take_seat(Session& session, uint64_t request, const protocol::TakeSeat& seat);
  void allow_watching(Session& session, uint64_t request, const protocol::AllowWatching& allow);
  void watch_seat(Session& session, uint64_t request, const protocol::WatchSeat& watch);
  void start_match(Session& session, uint64_t request, const protocol::StartMatch& /*start*/);
  void pause(Session& session, uint64_t request, const protocol::Pause& pause);
  void report_progress(Session& session, uint64_t request, const protocol::MatchProgress& progress);
  void report_desync(Session& session, uint64_t request, const protocol::DesyncDump& dump);

  // Null, having refused the request, if the session is over its limit or in no room.
  Room* room_for(Session& session, uint64_t request, double cost = 1);
  void return_to_lobby(Session& session, std::string reason);

  Outbox& outbox_;
  CostlyRequestLimit& limit_;
  Lobby& lobby_;
  SlowClients& slow_clients_;
};

}  // namespace myriad
