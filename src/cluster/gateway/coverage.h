// The regions that a gateway steps for its viewers: those where its players have entities, and all that can be seen
// from there. Each worker broadcasts its own part, and every process works out the same whole.
#pragma once

#include <map>
#include <unordered_map>

#include "cluster/layout.h"
#include "sim/simulation.h"

namespace myriad::cluster {

// In zones. A zone is one region; in space, where sight is long, it is a cube of many.
struct CoverageChange {
  Member gateway = 0;
  std::vector<RegionKey> entered;
  std::vector<RegionKey> left;

  static void describe(Describe<CoverageChange>& change) {
    change.field("gateway", &CoverageChange::gateway);
    change.field("entered", &CoverageChange::entered);
    change.field("left", &CoverageChange::left);
  }
};

// What a worker tells everyone once a tick is committed. When the workers change, coverage changes start from nothing.
struct Holdings {
  std::vector<uint8_t> scripted;  // For each player with a script, whether it has entities there.
  std::vector<CoverageChange> coverage_changes;

  static void describe(Describe<Holdings>& holdings) {
    holdings.field("scripted", &Holdings::scripted).range(0, 1);
    holdings.field("coverage_changes", &Holdings::coverage_changes);
  }
};

class Coverage {
 public:
  explicit Coverage(const Game& game) : game_(&game) {}

  bool covers(const RegionKey& key) const;

  void clear();
  void apply(const CoverageChange& change);

  struct Shift {
    std::vector<const RegionState*> gained;
    std::vector<const RegionState*> beside_or_lost;  // Not covered, and their surroundings have changed.
  };
  // What has changed since the last call, among the regions and border copies of this world.
  Shift take_shift(const Simulation& world);

 private:
  void count(const RegionKey& zone, int32_t change);

  const Game* game_;
  std::unordered_map<RegionKey, int32_t, RegionKeyHash> counts_;
  std::map<RegionKey, bool> was_covered_;
};

// One worker's coverage changes for one gateway. A zone stays for longer than any viewer keeps a region it has left.
class CoverageTracker {
 public:
  void keep(const RegionKey& zone, Tick now);
  void keep_region(const Simulation& world, const RegionKey& key);
  std::vector<RegionKey> zones() const;
  CoverageChange update_coverage(const Simulation& world, std::span<const Player> players, bool from_nothing);

 private:
  std::unordered_map<RegionKey, Tick, RegionKeyHash> last_held_;
  std::vector<RegionKey> entered_;
};

}  // namespace myriad::cluster
