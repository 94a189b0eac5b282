// A client in the lobby, in a room and in a match.
#include "client/client.h"
#include "protocol/session/frames.h"

namespace myriad {

const World* Client::world() const {
  if (match_) return &match_->world();
  return replica_ ? &replica_->world() : nullptr;
}

Player Client::viewer() const {
  if (room() == nullptr) return player_;
  return room()->seat != 0 ? room()->seat : watched_;
}

bool Client::view(Player seat) {
  if (room() == nullptr || room()->seat != 0) return false;
  watched_ = seat;
  if (match_) tell(briefing_sender_.afresh(match_->world(), seat));
  return true;
}

void Client::tell(std::vector<Value> news) {
  for (Value& body : news) replies_.push_back({0, std::move(body)});
}

void Client::follow_place(const Value& reply) {
  if (const auto* welcome = reply.as<protocol::Welcome>()) {
    place_ = welcome->place;
  } else if (reply.as<protocol::LeftRoom>() != nullptr) {
    place_ = protocol::Location::lobby;
  } else if (const auto* state = reply.as<protocol::RoomState>()) {
    if (room() == nullptr || room()->code != state->code) {
      match_.reset();
      watched_ = 0;
    } else if (room()->seat != state->seat) {
      briefing_sender_ = {};
    }
    place_ = protocol::Location::room;
    room_ = reply;
  } else {
    return;
  }
  if (place_ != protocol::Location::world) replica_.reset();
  if (place_ == protocol::Location::room) return;
  match_.reset();
  room_ = {};
}

void Client::open_match(BitReader& in) {
  protocol::ScriptControl control;
  std::unique_ptr<World> world = protocol::read_snapshot(in, games_, control);
  if (!world) return;
  game_ = &world->game();
  match_ = std::make_unique<MatchReplica>(std::move(world), std::move(control));
  successor_.reset();
  ++epoch_;
  tell(briefing_sender_.afresh(match_->world(), viewer()));
}

void Client::advance_match(BitReader& in) {
  if (!match_) return in.fail("a round came before the snapshot");
  MatchReplica::Stepped stepped = match_->advance(in);
  if (!in.ok()) return;
  ++totals_.ticks;
  ++totals_.checksums;
  if (stepped.newly_differs) ++totals_.mismatches;
  for (Value& body : stepped.to_send) outgoing_.push_back(protocol::request_frame(game_, {0, std::move(body)}));
  tell(briefing_sender_.after_tick(match_->world(), viewer()));
}

}  // namespace myriad
