// A client's copy of the regions that it knows, advanced by the same rules as the server's, and what it is streamed.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "client/replica/streamed.h"
#include "protocol/world/segment.h"
#include "schema/compression.h"
#include "sim/world.h"

namespace myriad {

class Replica {
 public:
  Replica(const Game& game, Charter charter, const TerrainSpec& terrain, Tick tick);

  // At the same tick, but knowing no region.
  std::unique_ptr<Replica> blank_copy() const {
    return std::make_unique<Replica>(world_.game(), world_.charter(), world_.terrain().spec(), world_.tick());
  }
  void take_over_from(const Replica& other) { first_ground_revision_ = other.ground_revision() + 1; }

  struct Checked {
    size_t count = 0;
    size_t streams = 0;
    std::vector<RegionKey> failed = {};
  };
  // Steps to the tick of this packet. If the read fails, the replica is of no further use.
  Checked advance(BitReader& packet);

  const World& world() const { return world_; }
  // In ascending order. The terrain is right in and next to these, and elsewhere only if it is generated and unedited.
  std::span<const RegionKey> known() const { return known_; }
  const Streamed& streamed() const { return streamed_; }
  // The known regions, and those that hold a streamed entity, in ascending order.
  std::vector<RegionKey> shown() const;
  // From prediction where that holds the chunk, and otherwise as it was last streamed.
  const Chunk& ground(ChunkKey key) const;
  uint64_t ground_revision() const {
    return first_ground_revision_ + world_.terrain().revision() + streamed_.ground().revision();
  }
  // For one of the viewer's own entities: its kind's state with only the secret fields set. Otherwise empty.
  Value secrets_of(Id id) const;

 private:
  const RegionKey* next_known(BitReader& in, size_t& next) const;
  Checked run_tick(BitReader& packet);
  void step(BitReader& in);
  protocol::Segments read_segments(BitReader& compressed);
  void lose_regions(BitReader& in);
  void change_view(BitReader& in);
  void read_records(BitReader& in);
  void read_secrets(BitReader& in);
  Checked check(BitReader& in);

  std::vector<RegionKey> known_;
  World world_;
  Streamed streamed_{world_};
  std::map<Id, Value> secrets_;
  BitModel model_;
  uint64_t first_ground_revision_ = 0;
};

}  // namespace myriad
