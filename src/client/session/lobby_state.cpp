#include "client/session/lobby_state.h"

#include <utility>

namespace myriad {

bool LobbyState::on_reply(const Value& reply, protocol::Location replica_source) {
  bool is_another_room = false;
  if (const auto* welcome = reply.as<protocol::Welcome>()) {
    location_ = welcome->place;
  } else if (reply.as<protocol::LeftRoom>() != nullptr) {
    location_ = protocol::Location::lobby;
  } else if (const auto* state = reply.as<protocol::RoomState>()) {
    is_another_room = room() == nullptr || room()->code != state->code;
    if (is_another_room) spectated_ = 0;
    location_ = protocol::Location::room;
    room_ = reply;
  } else {
    return false;
  }
  if (location_ != protocol::Location::room) room_ = {};
  return std::exchange(in_replay_, false) || is_another_room || location_ != replica_source;
}

void LobbyState::enter_replay() {
  in_replay_ = true;
  spectated_ = 0;
}

void LobbyState::set_destination_in(protocol::Login& login) const {
  login.lobby = location_ != protocol::Location::world;
  login.room = room() != nullptr ? room()->code : "";
}

Player LobbyState::viewer(Player account) const {
  if (has_whole_view()) return spectated_;
  return room() != nullptr ? room()->view : account;
}

bool LobbyState::spectate(Player seat) {
  if (has_whole_view()) spectated_ = seat;
  return has_whole_view();
}

}  // namespace myriad
