// The sparse grid: the regions that hold anything, linked to their neighbours, with who owns what where.
#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/storage/directory.h"
#include "sim/storage/region_state.h"

namespace myriad {

class RegionMap {
 public:
  RegionState* find(const RegionKey& key) const {
    const auto found = regions_.find(key);
    return found == regions_.end() ? nullptr : found->second.get();
  }
  RegionState& add(const Game& game, const RegionKey& key);
  // With its entities.
  void erase(RegionState& region);
  // In ascending order of key.
  std::vector<RegionState*> all() const;

  // Border copies are not listed in the directory, or under their owners.
  void enrol(RegionState& region, Id id, Player owner);
  // The two halves of that and of its undoing, which may run on two threads. An arrival with no region is passed over.
  void redirect(std::span<const EntityLocation> departures, std::span<const EntityLocation> arrivals);
  void count_in(RegionState& region, Player owner);
  void count_out(RegionState& region, Player owner);
  const Directory& directory() const { return directory_; }
  // In no particular order.
  std::span<const RegionState* const> held_by(Player owner) const;

 private:
  std::unordered_map<RegionKey, std::unique_ptr<RegionState>, RegionKeyHash> regions_;
  std::unordered_map<Player, std::vector<const RegionState*>> holdings_;
  Directory directory_;
};

}  // namespace myriad
