// A client's state on a tile map while it is streamed: the ground and the records that it has been shown, its player's
// own entities where it predicts them, and the rest of what is in sight.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "client/replica/map/map_state.h"
#include "client/replica/map/streamed_entities.h"
#include "protocol/stream/ground.h"
#include "protocol/stream/own_entities.h"

namespace myriad {

class StreamedMap final : public MapState {
 public:
  StreamedMap(const Game& game, Charter charter, const TerrainSpec& terrain, Tick tick, Player player);

  Checksums advance(BitReader& packet) override;
  Replica::Counts counts() const override;
  ReplicaSurvey survey(bool for_script) const override;
  void add_to(DrawList& list) const override;
  std::vector<RegionKey> occupied_regions() const override;

  // In ascending order. Its world has these and nothing else.
  std::span<const Id> predicted() const { return own_.held(); }
  const StreamedEntities& streamed() const { return entities_; }

 private:
  void read_state(BitReader& in, Checksums& checksums);
  void read_records(BitReader& in);
  void read_ground(BitReader& in);
  void step(std::vector<FarMessage> messages);
  void apply(protocol::OwnEntityCodec::Changes changes);

  BitModel model_;
  StreamedEntities entities_;
  protocol::OwnEntityCodec own_;
  protocol::GroundCodec ground_;
  uint64_t predicted_deaths_ = 0;
  // How far the pictures of entities that have just become predicted still are from them.
  std::map<Id, Point> offsets_;
};

}  // namespace myriad
