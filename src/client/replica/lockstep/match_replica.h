// The replica of a live match, stepped by the server's rounds.
#pragma once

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

  const Simulation& world() const override { return *world_; }
  std::optional<std::vector<protocol::SeatScore>> scores(const protocol::RoomState* room) const override;

 private:
  void add_desync_dump(std::vector<Value>& reports) const;

  std::unique_ptr<Simulation> world_;
  protocol::ScriptControl control_;
  bool desynced_ = false;
};

}  // namespace myriad
