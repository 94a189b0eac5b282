// The sparse grid: the regions that hold anything, linked to their neighbours, with who owns what where.
#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/storage/directory.h"
#include "sim/storage/region.h"

namespace myriad {

class RegionMap {
 public:
  Region* find(const RegionKey& key) const {
    const auto found = regions_.find(key);
    return found == regions_.end() ? nullptr : found->second.get();
  }
  Region& add(const Game& game, const RegionKey& key);
  // With its entities.
  void erase(Region& region);
  // In ascending order of key.
  std::vector<Region*> all() const;

  // Border copies are not listed in the directory, or under their owners.
  void enrol(Region& region, Id id, Player owner);
  // The two halves of that and of its undoing, which may run on two threads. An arrival with no region is passed over.
  void redirect(std::span<const EntityLocation> departures, std::span<const EntityLocation> arrivals);
  void count_in(Region& region, Player owner);
  void count_out(Region& region, Player owner);
  const Directory& directory() const { return directory_; }
  // In no particular order.
  std::span<const Region* const> held_by(Player owner) const;

 private:
  std::unordered_map<RegionKey, std::unique_ptr<Region>, RegionKeyHash> regions_;
  std::unordered_map<Player, std::vector<const Region*>> holdings_;
  Directory directory_;
};

}  // namespace myriad
