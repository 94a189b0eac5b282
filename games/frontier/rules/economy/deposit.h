// An orchard, a grove or a mine. It admits a few workers at once, drawn by lottery from those who claim a place.
#pragma once

#include <algorithm>
#include <cstdint>

#include "frontier/rules/economy/plot.h"
#include "frontier/rules/settings.h"

namespace frontier {

// From a worker who stands beside it and sees a place free.
struct Claim {
  static void describe(Describe<Claim>& claim) { claim.name("claim"); }
};

// To a worker at the end of its shift, empty if that was cut short; and from the worker to its ledger at a depot.
struct Load {
  Resource resource = Resource::food;
  uint8_t amount = 0;

  static void describe(Describe<Load>& load);
};

struct Shift {
  Id worker = Id::none;
  uint8_t ticks_left = 0;

  static void describe(Describe<Shift>& shift);
};

struct Deposit {
  Bounded<Shift, most_shifts> shifts;
  int32_t amount = 0;
  uint8_t type = 0;
  bool staked = false;

  static Deposit fresh(const Settings& settings, uint8_t type);

  bool employs(Id worker) const { return std::ranges::find(shifts, worker, &Shift::worker) != shifts.end(); }
  bool has_room(const Settings& settings) const {
    return amount > 0 && static_cast<int32_t>(shifts.size()) < settings.deposits[type].workers;
  }

  void step(Turn& turn);
  static bool wakes(View& /*view*/) { return false; }
  void removed(Turn& turn) const;
  Look look(const Settings& settings) const;
  void arrived(Arrival& arrival);
  static void describe(Describe<Deposit>& deposit);
};

}  // namespace frontier
