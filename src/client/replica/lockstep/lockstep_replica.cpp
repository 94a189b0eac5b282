#include "client/replica/lockstep/lockstep_replica.h"

#include "client/view/map_view.h"
#include "protocol/map/packet.h"

namespace myriad {

ReplicaOutput LockstepReplica::on_viewer_changed(Player viewer) {
  briefed_ = viewer;
  return {.notices = briefing_sender_.afresh(world(), viewer)};
}

std::vector<Value> LockstepReplica::notices_after_tick(Player viewer) {
  if (std::exchange(briefed_, viewer) != viewer) briefing_sender_ = {};
  return briefing_sender_.after_tick(world(), viewer);
}

Replica::Counts LockstepReplica::counts() const { return {population_of(world()), world().deaths()}; }

void LockstepReplica::fill(DrawList& list, Player viewer) {
  list.afterimages = {};
  list_simulated_entities(list, world(), viewer);
  mark_in_sight(list, list.entities.size(), world(), viewer);
}

// All of a small map. Of a large one, only where the viewer has entities.
std::vector<ChunkKey> LockstepReplica::chunks_to_draw(Player viewer) const {
  std::vector<ChunkKey> chunks;
  const Terrain& terrain = world().terrain();
  const ChunkKey last = chunk_of_tile(terrain.width() - 1, terrain.height() - 1);
  if (int64_t{last.x + 1} * (last.y + 1) <= int64_t{protocol::most_known_regions}) {
    for (int32_t y = 0; y <= last.y; ++y) {
      for (int32_t x = 0; x <= last.x; ++x) chunks.push_back({x, y});
    }
    for (const Chart& chart : world().atlas().charts) std::ranges::copy(chunks_of(chart), std::back_inserter(chunks));
    return chunks;
  }
  const Survey whole(world());
  for (const Region* region : viewer == 0 ? whole.regions() : whole.regions_held_by(viewer)) {
    if (chunks.size() < protocol::most_known_regions && !region->key.is_hold()) chunks.push_back(region->key.chunk());
  }
  return chunks;
}

void LockstepReplica::add_to_status(Json& status) const { add_map_status(status, world()); }

std::vector<Value> LockstepReplica::briefing(Player viewer) const {
  const Game& game = world().game();
  return game.briefing != nullptr ? game.briefing(Survey(world()), viewer) : std::vector<Value>();
}

}  // namespace myriad
