#include "client/replica/lockstep/match_replica.h"

#include <utility>

#include "sim/save/save.h"

namespace myriad {

ReplicaOutput MatchReplica::receive(protocol::Frame /*kind*/, BitReader& in, Player viewer) {
  const protocol::RoundResult result = protocol::play_round(in, *world_, control_);
  if (!in.ok()) return {};
  ReplicaOutput output = {.totals = {.ticks = 1, .checksums = 1}, .notices = notices_after_tick(viewer)};
  if (tick() % static_cast<Tick>(world_->game().ticks_per_second) == 0)
    output.reports.push_back(Value::of(protocol::MatchProgress{tick()}));
  if (!result.agrees && !std::exchange(desynced_, true)) {
    output.totals.mismatches = 1;
    add_desync_dump(output.reports);
  }
  return output;
}

// Saved at once, before the difference has spread, however long it then takes to reach the server.
void MatchReplica::add_desync_dump(std::vector<Value>& reports) const {
  std::string save = save_world(Survey(*world_));
  if (save.size() > protocol::most_desync_dump_bytes) save.clear();
  for (size_t start = 0; start <= save.size(); start += protocol::desync_dump_part_bytes) {
    const bool last = start + protocol::desync_dump_part_bytes > save.size();
    reports.push_back(
        Value::of(protocol::DesyncDump{tick(), save.substr(start, protocol::desync_dump_part_bytes), last}));
  }
}

std::optional<std::vector<protocol::SeatScore>> MatchReplica::scores(const protocol::RoomState* room) const {
  std::vector<protocol::SeatScore> seats;
  if (room != nullptr) {
    for (const auto& seat : room->seats) seats.push_back({seat.name, seat.team});
  }
  return protocol::with_standings(std::move(seats), Survey(*world_));
}

}  // namespace myriad
