// The regions that a viewer predicts under open fog. It wants those that its player's entities and their allies' can
// see into, and keeps each for a while after.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sim/simulation.h"

namespace myriad {

class Interest {
 public:
  static constexpr Tick ticks_between_updates = 5;
  static constexpr Tick ticks_kept = 50;

  // Prediction costs most where the edge of the view cuts through active regions: those that have changed lately. So it
  // also keeps the active regions next to the player's own; and, with `takes_active_area`, wants all that are connected
  // to those, if they are few enough.
  Interest(Player player, bool takes_active_area) : player_(player), takes_active_area_(takes_active_area) {}

  bool is_due(Tick now) const { return entries_.empty() || (now + player_) % ticks_between_updates == 0; }
  // Call after every tick on which it is due. True when `regions` has changed.
  bool update(const Simulation& world);
  // In ascending order.
  std::vector<RegionKey> regions() const;

 private:
  struct Entry {
    bool wanted = false;
    bool beside_own_entities = false;
    Tick kept_until = 0;  // Once it is not wanted.
    // Where the player has entities: the regions that they see into, as of this revision.
    uint64_t revision = 0;
    RegionMask sight = 0;
  };

  RegionMask sight_from(const Simulation& world, const RegionState& region) const;
  uint64_t stamp_of_own_regions(const Simulation& world) const;
  Entry* want(const RegionKey& key);
  void want_what_is_seen(const Simulation& world);
  void want_active_area(const Simulation& world);

  Player player_;
  bool takes_active_area_;
  std::vector<Player> party_;
  std::map<RegionKey, Entry> entries_;
  uint64_t stamp_ = 0;
  bool all_wanted_ = false;
  bool has_active_area_ = false;
};

}  // namespace myriad
