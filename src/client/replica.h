// A client's copy of the regions that it knows, advanced by the same rules as the server's.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "schema/bits.h"
#include "sim/world.h"

namespace myriad {

class Replica {
 public:
  Replica(const Game& game, Charter charter, const TerrainSpec& terrain, Tick tick);

  struct Checked {
    size_t count = 0;
    std::vector<RegionKey> failed;
  };
  // Steps one tick with its packet. If the read fails, the replica is of no further use.
  Checked advance(BitReader& packet);

  const World& world() const { return world_; }
  // In ascending order. The terrain is right in and next to these, and elsewhere only if it is generated and unedited.
  std::span<const RegionKey> known() const { return known_; }
  // For one of the viewer's own entities: its kind's state with only the secret fields set. Otherwise empty.
  Value secrets_of(Id id) const;

 private:
  const RegionKey* next_known(BitReader& in, size_t& next) const;
  void step(BitReader& in);
  void change_view(BitReader& in);
  void read_records(BitReader& in);
  void read_secrets(BitReader& in);
  Checked check(BitReader& in);

  std::vector<RegionKey> known_;
  World world_;
  std::map<Id, Value> secrets_;
};

}  // namespace myriad
