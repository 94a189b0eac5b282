// The part of a world that a job reads, frozen at one tick. The server and each helper perform the job on a world made
// of this and nothing else, so honest answers are equal to the bit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "sim/query/region_lookup.h"

namespace myriad {

inline constexpr size_t most_scene_regions = 64;

// Those that the player's entities see into, in ascending order.
std::vector<RegionKey> regions_in_sight(const Survey& survey, Player player);

class JobScene {
 public:
  struct Part {
    RegionKey key;
    std::vector<uint32_t> counts = {};  // By kind.
    std::vector<std::byte> rows = {};
    std::unique_ptr<Chunk> ground = {};    // Null where it is untouched.
    std::map<Player, Value> records = {};  // Of the owners in it.
  };

  JobScene(const Game& game, Charter charter, const TerrainSpec& terrain, Tick tick)
      : game_(&game), charter_(std::move(charter)), terrain_(terrain), tick_(tick) {}
  JobScene(const Simulation& world, Tick tick)
      : JobScene(world.game(), world.charter(), world.terrain().spec(), tick) {}

  void copy_region(const Survey& survey, const RegionKey& key);
  // The entities are in order of kind.
  void add(Part bare, std::span<const EntityCopy> entities);

  const Game& game() const { return *game_; }
  const Charter& charter() const { return charter_; }
  const TerrainSpec& terrain() const { return terrain_; }
  Tick tick() const { return tick_; }
  const std::vector<Part>& parts() const { return parts_; }
  // The living.
  std::vector<EntityCopy> entities(const Part& part) const;
  // Quick, and so not of everything: who is where, what is blocked, and the records.
  uint32_t checksum() const;

  // `untouched` has this scene's spec, and saves generating the ground for each job.
  std::unique_ptr<Simulation> stage(const Terrain& untouched) const;

 private:
  template <class Visit>
  void each_living(const Part& part, Visit visit) const;

  const Game* game_;
  Charter charter_;
  TerrainSpec terrain_;
  Tick tick_;
  std::vector<Part> parts_;
};

// One job to be done.
struct Task {
  uint64_t id = 0;
  size_t job = 0;  // In the game's table.
  Value brief;
  JobScene scene;

  std::vector<Value> perform(const Terrain& untouched) const;
};

}  // namespace myriad
