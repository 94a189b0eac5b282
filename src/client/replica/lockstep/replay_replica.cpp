#include "client/replica/lockstep/replay_replica.h"

#include <nlohmann/json.hpp>

namespace myriad {
namespace {

constexpr uint64_t progress_per_tick = 100'000;

}  // namespace

void ReplayReplica::add_to_status(Json& status) const {
  LockstepReplica::add_to_status(status);
  status["mode"] = "replay";
}

std::optional<std::vector<protocol::SeatScore>> ReplayReplica::scores(const protocol::RoomState* /*room*/) const {
  return protocol::with_standings(player_->recording().header.score.seats, Survey(world()));
}

ReplicaOutput ReplayReplica::advance(uint32_t elapsed_ms, uint32_t speed_percent, Player viewer) {
  progress_ += std::min(uint64_t{elapsed_ms} * speed_percent, most_ticks_at_once * progress_per_tick) *
               static_cast<uint64_t>(world().game().ticks_per_second);
  const uint64_t due = std::min(progress_ / progress_per_tick, most_ticks_at_once);
  progress_ %= progress_per_tick;
  ReplicaOutput output;
  for (; output.totals.ticks < due && player_->step(); ++output.totals.ticks)
    std::ranges::move(notices_after_tick(viewer), std::back_inserter(output.notices));
  return output;
}

ReplicaOutput ReplayReplica::seek(Tick target, Player viewer) {
  player_->seek(target);
  ++seeks_;
  progress_ = 0;
  return on_viewer_changed(viewer);
}

}  // namespace myriad
