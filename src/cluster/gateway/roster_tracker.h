// What one gateway asks the workers for, and what the plans say that every gateway has been given.
#pragma once

#include <map>
#include <optional>

#include "cluster/gateway/presence.h"
#include "sim/simulation.h"

namespace myriad::cluster {

class RosterTracker {
 public:
  explicit RosterTracker(Member self) : self_(self) {}

  void apply(const TickPlan& plan);
  // Empty if the roster is the same as the last one. `connected` is in ascending order.
  std::optional<Roster> next_roster(const Simulation& world, std::vector<Player> connected, bool has_helpers);

  // Each keeps its subject on the roster for a few seconds, and returns whether the workers have sent it yet.
  bool watch(Player player);
  bool watch(Id entity);
  bool watch(const RegionKey& region);

  bool has_regions_of(Player connected) const { return is_granted(&Roster::players, connected); }
  bool runs_script_of(Player player) const;
  bool is_connected_elsewhere(Player player) const { return presence_.is_connected(player, self_); }
  // In ascending order.
  const std::vector<Player>& players_elsewhere() const;
  size_t players_elsewhere_at_most() const;

 private:
  // It must be in the last roster sent too, or a later plan is about to take it away.
  template <class Item>
  bool is_granted(std::vector<Item> Roster::* list, const Item& item) const {
    return std::ranges::binary_search(presence_.gateways().at(self_).*list, item) &&
           std::ranges::binary_search(sent_.*list, item);
  }
  std::vector<Player> scripts_to_run(const Simulation& world) const;

  Member self_;
  Presence presence_;
  Roster sent_;
  Tick tick_ = 0;
  // The tick on which each was last asked for.
  std::map<Player, Tick> watched_players_;
  std::map<Id, Tick> watched_entities_;
  std::map<RegionKey, Tick> watched_regions_;
  mutable std::optional<std::vector<Player>> players_elsewhere_;
};

}  // namespace myriad::cluster
