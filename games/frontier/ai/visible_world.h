// What a player's own entities have in sight on the main map. It is all that a commander learns of the world.
#pragma once

#include <map>
#include <vector>

#include "frontier/ai/gauge.h"
#include "frontier/ai/mind.h"
#include "frontier/rules/economy/deposit.h"

namespace frontier {

using Units = std::vector<const Entity<Unit>*>;

struct Foe {
  Id id = Id::none;
  Point at;
  Player owner = 0;
  int32_t strength = 0;
  Role role = Role::none;
  bool fighting = false;
};

// Buildings do not count as closed ground, since unseen ones would show.
int32_t natural_open_tiles(const Terrain& terrain, ChunkKey region);

class VisibleWorld {
 public:
  VisibleWorld(const Survey& survey, Player player);

  bool sees(Point at, int32_t radius = sight) const;
  bool sees_all_of(TileRect area) const;
  int32_t foes_near(Point at, int32_t radius) const;
  // Those that differ enough from what the mind holds to be worth telling it.
  std::vector<RegionMemory> changed_memories(const Mind& mind) const;

  Units workers;
  Units fighters;
  std::vector<const Entity<Building>*> buildings;
  std::vector<Foe> foes;                         // Walls, and the shielded, are left out.
  std::vector<const Entity<Deposit>*> deposits;  // Those that hold anything.
  std::vector<Point> shrines;                    // Holy sites that are no friend's.
  std::vector<const Head*> items;
  std::vector<Found> everything;

 private:
  void classify(Found found);

  const Survey& survey_;
  Player player_;
  std::map<ChunkKey, std::vector<Point>> eyes_;  // By each region that they may see into.
};

}  // namespace frontier
