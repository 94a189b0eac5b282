// A client's state on a tile map: the regions that it knows, which it predicts by running the rules, and what it is
// streamed.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "client/replica/map/streamed_state.h"
#include "protocol/world/segment.h"
#include "schema/compression.h"
#include "sim/simulation.h"

namespace myriad {

class MapState {
 public:
  MapState(const Game& game, Charter charter, const TerrainSpec& terrain, Tick tick);

  // At the same tick, but knowing no region.
  std::unique_ptr<MapState> blank_copy() const {
    return std::make_unique<MapState>(world_.game(), world_.charter(), world_.terrain().spec(), world_.tick());
  }
  void take_over_from(const MapState& other) { first_ground_revision_ = other.ground_revision() + 1; }

  struct Checksums {
    size_t count = 0;
    size_t streams = 0;
    std::vector<RegionKey> failed = {};
  };
  // Steps to the tick of this packet. If the read fails, the state is of no further use.
  Checksums advance(BitReader& packet);

  const Simulation& world() const { return world_; }
  // In ascending order. The terrain is right in and next to these, and elsewhere only if it is generated and unedited.
  std::span<const RegionKey> known() const { return known_; }
  const StreamedState& streamed() const { return streamed_; }
  // The known regions, and those that hold a streamed entity, in ascending order.
  std::vector<RegionKey> occupied_regions() const;
  // From prediction where that holds the chunk, and otherwise as it was last streamed.
  const Chunk& ground(ChunkKey key) const;
  uint64_t ground_revision() const {
    return first_ground_revision_ + world_.terrain().revision() + streamed_.ground().revision();
  }
  // For one of the viewer's own entities: its kind's state with only the secret fields set. Otherwise empty.
  Value secrets_of(Id id) const;

 private:
  const RegionKey* next_known(BitReader& in, size_t& next) const;
  Checksums run_tick(BitReader& packet);
  void step(BitReader& in);
  protocol::Segments read_segments(BitReader& compressed);
  void lose_regions(BitReader& in);
  void change_view(BitReader& in);
  void read_records(BitReader& in);
  void read_secrets(BitReader& in);
  Checksums check(BitReader& in);

  std::vector<RegionKey> known_;
  Simulation world_;
  StreamedState streamed_{world_};
  std::map<Id, Value> secrets_;
  BitModel model_;
  uint64_t first_ground_revision_ = 0;
};

}  // namespace myriad
