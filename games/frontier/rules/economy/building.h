// A hall, a wall, a tower: anything that workers raise. What it trains or studies is in its owner's ledger.
#pragma once

#include <cstdint>

#include "frontier/rules/economy/plot.h"
#include "frontier/rules/settings.h"

namespace frontier {

// A builder's blow is worth the ticks between two of them.
inline constexpr uint8_t toil_ticks = 10;

// From a builder. It raises a building, or mends a finished one.
struct Toil {
  static void describe(Describe<Toil>& toil) { toil.name("toil"); }
};

// From its owner's ledger.
struct PullDown {
  static void describe(Describe<PullDown>& order) { order.name("pull_down"); }
};

struct Building {
  Id foe = Id::none;
  uint16_t health = 0;
  uint16_t work = 0;
  uint8_t type = 0;
  uint8_t width = 1;  // Kept here, so that a change of balance cannot move its walls.
  uint8_t reload = 0;
  bool staked = false;
  bool finished = false;
  bool rotting = false;

  static Building fresh(const Settings& settings, uint8_t type, bool finished);

  void step(Turn& turn);
  bool wakes(View& view) const;
  void removed(Turn& turn) const;
  Stowage stowage(const Settings& settings) const;
  Look look(const Settings& settings) const;
  void validate(Validator& check) const;
  void arrived(Arrival& arrival);
  static void describe(Describe<Building>& building);
};

inline Plot plot_of(const Entity<Building>& building) { return {building.at, building.state.width}; }

}  // namespace frontier
