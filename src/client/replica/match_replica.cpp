#include "client/replica/match_replica.h"

#include "protocol/lobby/lobby.h"
#include "sim/save/save.h"

namespace myriad {

MatchReplica::Stepped MatchReplica::advance(BitReader& round) {
  const protocol::RoundResult played = protocol::play_round(round, *world_, control_);
  Stepped stepped;
  if (!round.ok()) return stepped;
  const Tick tick = world_->tick();
  if (tick % static_cast<Tick>(world_->game().ticks_per_second) == 0)
    stepped.to_send.push_back(Value::of(protocol::MatchProgress{tick}));
  if (played.agrees || differs_) return stepped;

  // Saved at once, before the difference has spread, however long it then takes to reach the server.
  differs_ = stepped.newly_differs = true;
  std::string save = save_world(Survey(*world_));
  if (save.size() > protocol::most_desync_dump_bytes) save.clear();
  for (size_t start = 0; start <= save.size(); start += protocol::desync_dump_part_bytes) {
    const bool last = start + protocol::desync_dump_part_bytes > save.size();
    stepped.to_send.push_back(
        Value::of(protocol::DesyncDump{tick, save.substr(start, protocol::desync_dump_part_bytes), last}));
  }
  return stepped;
}

}  // namespace myriad
