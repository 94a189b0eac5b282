// Where a player's entities and their allies' are, by region, and which regions they see into.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "protocol/map/sight_sources.h"
#include "sim/simulation.h"

namespace myriad {

// Those in one region.
struct EyeGroup {
  const RegionState* region = nullptr;
  RegionKey key;
  uint64_t revision = 0;
  Bounds reach = {};     // Of their sight.
  RegionMask sides = 0;  // The regions that it overlaps.
  bool has_own = false;
  bool moved = false;  // On this tick.
  std::vector<Point> points = {};
};

// It holds until the view next changes.
struct RegionInView {
  RegionKey key;
  RegionMask seen_from = 0;
  Bounded<uint32_t, regions_around> groups = {};
};

// Answers for one region, quickly whether it is asked once or about a crowd.
class SightTest {
 public:
  SightTest(std::span<const EyeGroup> groups, const RegionInView& region, int32_t sight)
      : groups_(groups), region_(region), sight_(sight) {}

  bool sees(Point at, bool veiled = false);

 private:
  void build_grid();

  std::span<const EyeGroup> groups_;
  const RegionInView& region_;
  int32_t sight_;
  size_t eyes_tried_ = 0;
  std::optional<protocol::SightGrid> grid_;
};

class Eyes {
 public:
  Eyes(const Simulation& world, Player player) : world_(world), player_(player) {}

  // Call after each tick. True if the view has changed.
  bool update();
  // In order of key.
  std::vector<RegionInView> view() const;

  // The player, then those whose sight the player shares.
  std::span<const Player> party() const { return party_; }
  bool is_in_party(Player owner) const {
    return owner == player_ || (party_.size() > 1 && std::ranges::find(party_, owner) != party_.end());
  }
  // In order of key.
  std::span<const EyeGroup> groups() const { return groups_; }
  // Null if it is empty.
  const RegionState* region_of(const RegionInView& region) const;
  bool have_moved_near(const RegionInView& region) const;
  SightTest test_for(const RegionInView& region) const { return {groups_, region, world_.game().sight}; }

 private:
  bool update_party();
  bool holds_the_same_regions() const;
  void regroup();
  // True if its sides have changed.
  bool update(EyeGroup& group);

  const Simulation& world_;
  Player player_;
  std::vector<Player> party_;
  // As the world lists them, for one member after another.
  std::vector<std::pair<const RegionState*, RegionKey>> held_;
  std::vector<EyeGroup> groups_;
};

}  // namespace myriad
