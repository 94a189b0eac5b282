// A holy site falls to whoever keeps units round it with no enemy of theirs there. It stays theirs until it is taken.
#pragma once

#include <cstdint>

#include "frontier/rules/settings.h"

namespace frontier {

inline constexpr int32_t holy_ground = tiles(4);

struct HolySite {
  Player holder = 0;
  Player claimant = 0;
  uint16_t progress = 0;  // In ticks.
  bool hallowed = false;  // It has had its first turn.

  void step(Turn& turn);
  bool wakes(View& view) const;
  void removed(Turn& turn) const;
  Look look(const Settings& settings) const;
  void arrived(Arrival& arrival);
  static void describe(Describe<HolySite>& site);
};

}  // namespace frontier
