// The players whose published records one client holds: the owners of every entity that it has been sent.
#pragma once

#include <set>
#include <vector>

#include "schema/bits.h"
#include "sim/simulation.h"

namespace myriad {

class KnownRecords {
 public:
  explicit KnownRecords(const Simulation& world) : world_(world) {}

  bool contains(Player player) const { return players_.contains(player); }
  void add(Player player);
  // The records of those added since the last call.
  void write_new(BitWriter& out);

 private:
  const Simulation& world_;
  std::set<Player> players_;
  std::vector<Player> unsent_;
};

}  // namespace myriad
