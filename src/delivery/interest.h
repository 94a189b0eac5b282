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

  bool is_due(Tick now) const { return entries_.empty() || (now + player_) % ticks_between_updates == 0; }
  // Call after every tick on which it is due. True when `regions` has changed.
  bool update(const World& world);
  // In ascending order.
  std::vector<RegionKey> regions() const;

 private:
  struct Entry {
    bool wanted = false;
    Tick kept_until = 0;  // Once it is not wanted.
    // Where the player has entities: the regions that they see into, as of this revision.
    uint64_t revision = 0;
    RegionMask sight = 0;
  };

  RegionMask sight_from(const World& world, const Region& region) const;
  uint64_t stamp_of_holdings(const World& world) const;
  bool want_what_is_seen(const World& world);

  Player player_;
  std::vector<Player> party_;
  std::map<RegionKey, Entry> entries_;
  uint64_t stamp_ = 0;
  bool all_wanted_ = false;
};

}  // namespace myriad
