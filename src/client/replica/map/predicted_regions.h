// A client's state on a tile map under open fog: the regions that it knows, which it predicts by running the rules. The
// terrain is right in and next to those, and elsewhere only if it is generated and unedited.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "client/replica/map/map_state.h"
#include "protocol/map/segment.h"
#include "schema/compression.h"

namespace myriad {

class PredictedRegions final : public MapState {
 public:
  PredictedRegions(const Game& game, Charter charter, const TerrainSpec& terrain, Tick tick);

  Checksums advance(BitReader& packet) override;
  std::span<const RegionKey> known() const override { return known_; }
  Replica::Counts counts() const override;
  std::vector<RegionKey> occupied_regions() const override { return known_; }

  // For one of the viewer's own entities: its kind's state with only the secret fields set. Otherwise empty.
  Value secrets_of(Id id) const;

 private:
  const RegionKey* next_known(BitReader& in, size_t& next) const;
  void step(BitReader& in);
  protocol::Segments read_segments(BitReader& compressed);
  void lose_regions(BitReader& in);
  void change_view(BitReader& in);
  void read_secrets(BitReader& in);
  Checksums check(BitReader& in);

  std::vector<RegionKey> known_;
  std::map<Id, Value> secrets_;
  BitModel model_;
};

}  // namespace myriad
