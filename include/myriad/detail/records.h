// Published records, one for each player: written by that player's services, and read by every rule.
#pragma once

#include <unordered_map>

#include "myriad/sim/entity.h"

namespace myriad {

// Only ever looked up, so its order cannot reach a result.
using Records = std::unordered_map<Player, const void*>;

// A blank for a player who has published nothing.
template <class Record>
const Record& record_in(const Records& records, Player player) {
  static const Record blank{};
  if (records.empty()) return blank;
  const auto found = records.find(player);
  return found == records.end() ? blank : *static_cast<const Record*>(found->second);
}

}  // namespace myriad
