// The replica of a live match, stepped by the server's rounds.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "client/replica/lockstep/lockstep_replica.h"
#include "protocol/lobby/round.h"

namespace myriad {

class MatchReplica final : public LockstepReplica {
 public:
  MatchReplica(std::unique_ptr<Simulation> world, protocol::ScriptControl control)
      : world_(std::move(world)), control_(std::move(control)) {}

  bool accepts(protocol::Frame kind) const override { return kind == protocol::Frame::round; }
  // After a desync it goes on stepping, so that the picture moves until the server's snapshot replaces it.
  ReplicaOutput receive(protocol::Frame kind, BitReader& in, Player viewer) override;
  void on_request(uint64_t id, const Value& body) override;
  void on_reply(const protocol::Reply& reply) override;

  const Simulation& world() const override { return *world_; }
  void add_to_status(Json& status) const override;
  std::optional<std::vector<protocol::SeatScore>> scores(const protocol::RoomState* room) const override;

  // From the sending of the last accepted command to the tick that applies it.
  Tick input_delay_ticks() const { return input_delay_ticks_; }

 private:
  void add_desync_dump(std::vector<Value>& reports) const;

  std::unique_ptr<Simulation> world_;
  protocol::ScriptControl control_;
  bool desynced_ = false;
  std::map<uint64_t, Tick> sent_at_;  // For the latest requests, by id.
  Tick input_delay_ticks_ = 0;
};

}  // namespace myriad
