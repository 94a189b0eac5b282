// The replica of a persistent world on a tile map, in predicted and in streamed delivery.
#pragma once

#include <memory>

#include "client/replica/map/backfill_receiver.h"
#include "client/replica/map/map_state.h"
#include "client/replica/replica.h"

namespace myriad {

class MapReplica final : public Replica {
 public:
  MapReplica(const Game& game, Charter charter, const TerrainSpec& terrain, Tick tick)
      : state_(std::make_unique<MapState>(game, std::move(charter), terrain, tick)) {}

  bool accepts(protocol::Frame kind) const override;
  ReplicaOutput receive(protocol::Frame kind, BitReader& in, Player viewer) override;

  const Simulation& world() const override { return state_->world(); }
  Counts counts() const override;
  ReplicaSurvey survey(Player viewer) const override;

  void fill(DrawList& list, Player viewer) override;
  std::vector<ChunkKey> chunks_to_draw(Player viewer) const override;
  const Chunk* ground(ChunkKey key) const override { return &state_->ground(key); }
  uint64_t ground_revision() const override { return state_->ground_revision(); }
  void add_to_status(Json& status) const override;

  // A finished backfill replaces it.
  const MapState& state() const { return *state_; }

 private:
  ReplicaOutput receive_tick(BitReader& in);

  std::unique_ptr<MapState> state_;
  BackfillReceiver backfill_;
  uint32_t checks_failed_in_a_row_ = 0;
};

}  // namespace myriad
