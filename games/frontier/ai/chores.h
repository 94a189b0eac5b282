// A commander's occasional duty: seeing to its heroes' loot, and beginning again when the realm is lost.
#pragma once

#include <vector>

#include "frontier/rules/economy/ledger.h"

namespace frontier {

struct Chores {
  Player player = 0;
  bool beginning_again = false;
  Id pulling_down = Id::none;

  static void describe(Describe<Chores>& chores);
};

// Empty if there are none.
Value chores_due(const Survey& survey, Player player, const Ledger& ledger);
std::vector<Value> do_chores(const Survey& survey, const Value& brief);

}  // namespace frontier
