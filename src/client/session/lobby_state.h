// Where a client is: in the world, in the lobby, in a room or watching a replay; and whose view it has there.
#pragma once

#include "protocol/lobby/lobby.h"
#include "protocol/session/messages.h"

namespace myriad {

class LobbyState {
 public:
  // Returns whether the reply says that the client is no longer where its replica came from.
  bool on_reply(const Value& reply, protocol::Location replica_source);
  void enter_replay();
  void leave_replay() { in_replay_ = false; }
  // Makes a login lead back to where the client is.
  void set_destination_in(protocol::Login& login) const;

  // Null outside a room.
  const protocol::RoomState* room() const { return room_.as<protocol::RoomState>(); }
  // In the world, the account's own player. Elsewhere a seat, or a spectator's choice.
  Player viewer(Player account) const;
  // False unless the client is a spectator who is sent everything.
  bool spectate(Player seat);

 private:
  bool has_whole_view() const { return in_replay_ || (room() != nullptr && room()->view == 0); }

  protocol::Location location_ = protocol::Location::world;
  Value room_;
  bool in_replay_ = false;
  Player spectated_ = 0;
};

}  // namespace myriad
