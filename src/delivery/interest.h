// Which regions a player should know: those that their entities and their allies' can see into, kept for a while after.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sim/world.h"

namespace myriad {

class Interest {
 public:
  static constexpr Tick ticks_between_updates = 5;
  static constexpr Tick ticks_kept = 50;

  explicit Interest(Player player) : player_(player) {}

  // Call after every tick. True when `regions` has changed.
  bool update(const World& world);
  // In ascending order.
  std::vector<RegionKey> regions() const;

 private:
  struct Entry {
    Tick wanted_at = 0;
    // Where the player has entities: the regions that they see into, as of this revision.
    uint64_t revision = 0;
    RegionMask sight = 0;
  };

  RegionMask sight_from(const World& world, const Region& region) const;

  Player player_;
  std::vector<Player> party_;
  std::map<RegionKey, Entry> entries_;
};

}  // namespace myriad
