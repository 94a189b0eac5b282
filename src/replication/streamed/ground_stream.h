// Keeps one viewer's picture of the streamed ground: where the map differs from what its seed makes.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "schema/bits.h"
#include "sim/simulation.h"

namespace myriad {

class GroundStream {
 public:
  // Past this many, a viewer forgets the chunks that it is away from.
  static constexpr size_t chunks_remembered = 256;

  // Under strict fog a tile is sent only while it is in sight. `generated` has the world's spec and nothing stored.
  GroundStream(const Terrain& generated, bool strict_fog) : generated_(generated), strict_fog_(strict_fog) {}

  // Both in ascending order.
  void set_regions(std::span<const RegionKey> streamed, std::span<const RegionKey> known);
  // Call on every tick, with the regions in which the party's sight may have changed.
  void update(const Simulation& world, std::span<const RegionKey> dirty);
  // Writes about `bits` at most, and leaves the rest for later.
  void write(BitWriter& out, const Simulation& world, std::span<const Player> party, int64_t bits);

 private:
  bool write_chunk(BitWriter& out, const Simulation& world, std::span<const Player> party, const RegionKey& key,
                   size_t end);

  const Terrain& generated_;
  bool strict_fog_;
  std::vector<RegionKey> covered_;
  std::set<RegionKey> due_;
  std::map<RegionKey, Chunk> sent_;
  uint64_t terrain_revision_ = 0;
};

}  // namespace myriad
