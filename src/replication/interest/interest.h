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

  // What a viewer who predicts pays for is mostly the edge of its view, where that cuts through anything lively.
  enum class Scope : uint8_t {
    sight,
    lively_neighbours,  // Once known, those beside a region that it holds are kept.
    whole_affairs       // And lively regions that join up with its own, if all of them are few enough to know.
  };

  explicit Interest(Player player, Scope scope = Scope::sight) : player_(player), scope_(scope) {}

  bool is_due(Tick now) const { return entries_.empty() || (now + player_) % ticks_between_updates == 0; }
  // Call after every tick on which it is due. True when `regions` has changed. A viewer who keeps falling short
  // of them is spared the affair, since a part of one costs more than none.
  bool update(const World& world, bool falls_short = false);
  // In ascending order.
  std::vector<RegionKey> regions() const;

 private:
  struct Entry {
    bool wanted = false;
    bool beside_a_holding = false;
    Tick kept_until = 0;  // Once it is not wanted.
    // Where the player has entities: the regions that they see into, as of this revision.
    uint64_t revision = 0;
    RegionMask sight = 0;
  };

  RegionMask sight_from(const World& world, const Region& region) const;
  uint64_t stamp_of_holdings(const World& world) const;
  Entry* want(const RegionKey& key);
  void want_what_is_seen(const World& world);
  void want_whole_affair(const World& world);

  Player player_;
  Scope scope_;
  std::vector<Player> party_;
  std::map<RegionKey, Entry> entries_;
  uint64_t stamp_ = 0;
  bool all_wanted_ = false;
  bool knows_an_affair_ = false;
  Tick afforded_at_ = 0;
  Tick no_affair_until_ = 0;
};

}  // namespace myriad
