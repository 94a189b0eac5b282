// The secret fields of a player's own entities, which segments and snapshots leave out because viewers share them.
#pragma once

#include <map>

#include "schema/binary.h"
#include "sim/simulation.h"

namespace myriad {

class KnownSecrets {
 public:
  KnownSecrets(const Game& game, Player player);

  bool game_has_any() const { return game_has_any_; }
  void forget(const RegionKey& key) { hashes_.erase(key); }
  // Those that differ from what was last sent. One `coding` serves all the regions of a packet.
  void write_changed(BitWriter& out, const RegionState& region, Coding& coding);

 private:
  const Game& game_;
  Player player_;
  bool game_has_any_;
  std::map<RegionKey, std::map<Id, uint64_t>> hashes_;
};

}  // namespace myriad
