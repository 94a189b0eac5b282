// Takes a session that has logged in to the world, the lobby or a room, and sends its welcome.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "server/gateway/other_gateways.h"
#include "server/gateway/request_router.h"
#include "server/gateway/speed_notifier.h"
#include "server/gateway/world_host.h"
#include "server/handlers/costly_request_limit.h"
#include "server/match/lobby.h"
#include "server/relay/remote_rooms.h"

namespace myriad {

class JoinHandler {
 public:
  // What a login asks for.
  struct Destination {
    bool lobby = false;
    std::string room = {};    // Its code.
    std::string ticket = {};  // For the world.
  };

  JoinHandler(const SessionContext& context, RequestRouter& router, CostlyRequestLimit& limit,
              const AccountRegistry& registry, WorldHost& world, Lobby& lobby, SpeedNotifier& speed,
              const OtherGateways* other_gateways, RemoteRooms* remote_rooms);

  // Nobody may join while the world is backed up.
  MaybeRefused check_capacity() const;
  // The welcome answers this request, now or after a few ticks.
  void join(Session& session, uint64_t request, const Destination& destination);
  void after_tick();

 private:
  struct PendingJoin {
    uint64_t request = 0;
    std::string ticket;
    std::optional<Tick> welcome_due = {};  // Empty until a cluster has sent the player's part of the world.
  };

  void enter_world(Session& session, uint64_t request, const protocol::EnterWorld& entry);
  void join_room(Session& session, uint64_t request, const protocol::JoinRoom& join);
  bool may_be_remote(const std::string& room) const { return remote_rooms_ != nullptr && !lobby_.has_room(room); }
  // Welcomes the session if the world is ready for it.
  void advance(Session& session);
  bool is_world_ready(Player player, PendingJoin& join);
  void welcome(Session& session, uint64_t request, const std::string& room);
  void send_welcome(Session& session, uint64_t request, protocol::Location location);

  SessionContext context_;
  RequestRouter& router_;
  CostlyRequestLimit& limit_;
  const AccountRegistry& registry_;
  WorldHost& world_;
  Lobby& lobby_;
  SpeedNotifier& speed_;
  const OtherGateways* other_gateways_;
  RemoteRooms* remote_rooms_;  // Null outside a cluster.
  std::map<net::Connection, PendingJoin> pending_;
};

}  // namespace myriad
