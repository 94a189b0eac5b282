// The replica of a replay, which follows the clock instead of a server.
#pragma once

#include <memory>

#include "client/replica/lockstep/lockstep_replica.h"
#include "client/replica/lockstep/replay_player.h"

namespace myriad {

class ReplayReplica final : public LockstepReplica {
 public:
  static constexpr uint64_t most_ticks_at_once = 64;

  explicit ReplayReplica(std::unique_ptr<ReplayPlayer> player) : player_(std::move(player)) {}

  bool accepts(protocol::Frame /*kind*/) const override { return false; }
  ReplicaOutput receive(protocol::Frame /*kind*/, BitReader& /*in*/, Player /*viewer*/) override { return {}; }

  const Simulation& world() const override { return player_->world(); }
  uint64_t jumps() const override { return player_->loads() + seeks_; }
  void add_to_status(Json& status) const override;
  std::optional<std::vector<protocol::SeatScore>> scores(const protocol::RoomState* room) const override;

  // Time beyond `most_ticks_at_once` is dropped.
  ReplicaOutput advance(uint32_t elapsed_ms, uint32_t speed_percent, Player viewer) override;
  ReplicaOutput seek(Tick target, Player viewer) override;
  const ReplayPlayer* replay() const override { return player_.get(); }

 private:
  std::unique_ptr<ReplayPlayer> player_;
  uint64_t seeks_ = 0;
  uint64_t progress_ = 0;  // Toward the next tick, in hundred-thousandths of one.
};

}  // namespace myriad
