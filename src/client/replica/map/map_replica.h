// The replica of a tile map whose server is the truth. It holds whichever kind of state the packets are for, and both
// while a backfill brings the predicted one up to date.
#pragma once

#include <memory>

#include "client/replica/map/predicted_regions.h"
#include "client/replica/map/streamed_map.h"
#include "protocol/map/backfill.h"

namespace myriad {

class MapReplica final : public Replica {
 public:
  // `player` is whose view the packets carry.
  MapReplica(const Game& game, Charter charter, const TerrainSpec& terrain, Tick tick, Player player)
      : player_(player), regions_(std::make_unique<PredictedRegions>(game, std::move(charter), terrain, tick)) {}

  bool accepts(protocol::Frame kind) const override;
  ReplicaOutput receive(protocol::Frame kind, BitReader& in, Player viewer) override;

  const Simulation& world() const override { return state().world(); }
  Counts counts() const override;
  ReplicaSurvey survey(Player /*viewer*/) const override { return state().survey(false); }
  ReplicaSurvey survey_for_script(Player /*viewer*/) const override { return state().survey(true); }

  void fill(DrawList& list, Player viewer) override;
  std::vector<ChunkKey> chunks_to_draw(Player viewer) const override;
  const Chunk* ground(ChunkKey key) const override { return &world().terrain().chunk(key); }
  uint64_t ground_revision() const override { return earlier_ground_revisions_ + world().terrain().revision(); }
  void add_to_status(Json& status) const override;

  // The one that is in use.
  const MapState& state() const { return stream_ ? static_cast<const MapState&>(*stream_) : *regions_; }

 private:
  ReplicaOutput receive_tick(BitReader& in);
  void receive_fragment(BitReader& in);
  void apply_queued_packets(BitReader& in);
  void replace_stream(std::unique_ptr<StreamedMap> stream);
  ReplicaOutput ask_for_resync(const MapState::Checksums& checksums);

  Player player_;
  std::unique_ptr<PredictedRegions> regions_;  // Null once a backfill has been abandoned.
  std::unique_ptr<StreamedMap> stream_;
  protocol::FrameQueue backfill_;
  uint32_t checks_failed_in_a_row_ = 0;
  uint64_t earlier_ground_revisions_ = 0;
  uint64_t deaths_offset_ = 0;  // The two states count apart. It wraps.
};

}  // namespace myriad
