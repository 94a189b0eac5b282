// Each player's ledger raises a newcomer's first units, and replaces those that fall.
#pragma once

#include <vector>

#include "frontier/rules/messages.h"
#include "myriad/service.h"

namespace frontier {

inline constexpr size_t most_fallen = 1024;

// The input that a newcomer's arrival becomes.
struct Settle {
  static void describe(Describe<Settle>& settle) { settle.name("settle"); }
};

struct Ledger {
  bool settled = false;
  Point home;
  std::vector<Fell> fallen;

  void step(ServiceTurn& turn);

  static void describe(Describe<Ledger>& ledger) {
    ledger.name("ledger");
    ledger.field("settled", &Ledger::settled);
    ledger.field("home", &Ledger::home);
    ledger.field("fallen", &Ledger::fallen).at_most(most_fallen);
  }
};

}  // namespace frontier
