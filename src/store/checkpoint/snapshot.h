// What a checkpoint takes from a running world: plain copies of whatever changed, for another thread to encode.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "sim/simulation.h"
#include "store/journal/journal.h"

namespace myriad {

struct WorldSnapshot {
  const Game* game = nullptr;
  Tick tick = 0;
  // The settings, the ground, far messages, records and the atlas. Every partition holds them, and one saves them.
  bool has_shared_state = true;
  uint64_t deaths = 0;
  Charter charter;
  TerrainSpec spec;
  Simulation::GlobalState globals;
  std::optional<std::vector<AppliedRequest>> requests;  // A cluster keeps them in its manifest.

  std::vector<RegionKey> region_keys;  // Of all that hold anything, in order.
  std::map<RegionKey, std::shared_ptr<const RegionState>> changed_regions;
  std::unique_ptr<Terrain> terrain;  // Null if none of it changed.
  std::vector<ChunkKey> changed_chunks;
};

// Everything. It borrows the world's regions, so the world must stand still until it has been written.
WorldSnapshot whole_snapshot(const Simulation& world);

// Takes one snapshot after another, each of what changed since the one before, among what the world owns.
class Capture {
 public:
  // Nothing has been saved yet.
  Capture() = default;
  // The world as it is now needs no saving.
  explicit Capture(const Simulation& world);

  // Call after each tick until it gives a snapshot, which is of that tick. Regions that have come to rest are copied
  // first, about `bytes_per_tick` at a time, so that the last call copies little more than what is in motion.
  std::optional<WorldSnapshot> advance(const Simulation& world, size_t bytes_per_tick);
  WorldSnapshot finish(const Simulation& world, bool with_shared_state = true);

 private:
  uint64_t saved_revision_ = 0;
  std::optional<uint64_t> saved_terrain_revision_;
  bool under_way_ = false;
  std::vector<RegionKey> backlog_;
  std::map<RegionKey, std::shared_ptr<const RegionState>> copies_;
};

}  // namespace myriad
