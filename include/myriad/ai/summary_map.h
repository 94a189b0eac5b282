// Sums for each region, and for squares of 4, 16, 64 and more regions a side above it. It holds whichever regions it is
// told of, so it can stand for a whole world, one machine's share, or what one player knows.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "myriad/ai/armies.h"
#include "myriad/sim/survey.h"

namespace myriad {

// What one entity adds. The game chooses the measures.
struct Reading {
  int32_t strength = 0;
  int32_t works = 0;  // Something that stays where it is. Anything else with strength belongs to an army.
  int32_t wealth = 0;
  bool fighting = false;
};

// The game's function that measures one entity.
using Gauge = Reading (*)(const Survey&, Found);

// One player's sums.
struct SideSums {
  Player owner = 0;
  int64_t strength = 0;
  int64_t works = 0;

  bool operator==(const SideSums&) const = default;
};

// The sums for a region, or for a square of regions.
struct Summary {
  std::vector<SideSums> sides;  // In order of owner, and none that is all zero.
  int64_t wealth = 0;
  int64_t open_tiles = 0;  // Of the regions summed.
  int64_t regions = 0;
  Tick fought_at = 0;  // The latest that any of them was seen to; zero for never.

  void add(const SideSums& side);
  // Of everyone but these.
  SideSums against(std::span<const Player> friends) const;
};

// A region also lists its units, in bands.
struct RegionSummary : Summary {
  std::vector<std::pair<Player, Band>> bands;
};

// Sums these entities, which must all be in the region.
RegionSummary summarise(const Survey& survey, ChunkKey region, std::span<const Found> entities, Gauge gauge);

// An influence map.
class SummaryMap {
 public:
  static constexpr int32_t tiers = 9;
  // A region that has emptied is kept for this long after its last fight.
  static constexpr Tick fighting_memory_ticks = 600;

  // The width of a cell of that tier.
  static constexpr int32_t regions_a_side(int32_t tier) { return 1 << (2 * tier); }

  SummaryMap() = default;
  // Its cells point to one another, so it cannot be copied.
  SummaryMap(SummaryMap&&) = default;
  SummaryMap& operator=(SummaryMap&&) = default;

  // These two set one region's sums by hand, or drop them.
  void put(ChunkKey region, RegionSummary summary);
  void erase(ChunkKey region);
  // Counts again those of the survey's regions whose entities or ground have changed, and drops those that it no longer
  // has. Returns how many it counted.
  size_t catch_up(const Survey& survey, Gauge gauge);
  // The same. Called after every tick, it looks only at the regions which that tick changed.
  size_t follow(const World& world, Gauge gauge);

  // Null where nothing is known. Tier 0 is the regions.
  const Summary* find(int32_t tier, ChunkKey cell) const;
  // In ascending order.
  std::vector<ChunkKey> cells(int32_t tier) const;
  // A player's bands, merged.
  std::vector<Army> armies_of(Player player) const;

  // What `best` looks for.
  struct Search {
    Point from;
    int32_t radius = tiles(2 * max_world_tiles);
    // False rules out every region under the cell.
    std::function<bool(const Summary&)> may_hold;
    // How many tiles of distance a region is worse by, at least zero; nothing rules it out.
    std::function<std::optional<int64_t>(ChunkKey, const Summary&)> drawback;
  };
  struct Answer {
    std::optional<ChunkKey> region;
    uint32_t cells_read = 0;
  };
  // The region with the least distance and drawback together.
  Answer best(const Search& search) const;
  // Each `strength_a_tile` of the strangers in a region counts as a tile of distance.
  Answer weakest_rich_area(Point from, int32_t radius, int64_t least_wealth, std::span<const Player> friends,
                           int64_t strength_a_tile) const;

 private:
  struct Cell : RegionSummary {
    std::array<const Cell*, 16> children{};  // Row by row, and null where there is none.
  };
  using Version = std::pair<uint64_t, Tick>;

  void recount(const Survey& survey, ChunkKey key, Gauge gauge);
  size_t recount_with_reshaped(const Survey& survey, std::set<ChunkKey> stale, Gauge gauge);
  void carry_up(ChunkKey region, const Summary& before, const Summary& after);

  std::array<std::unordered_map<ChunkKey, Cell, ChunkKeyHash>, tiers> tiers_;
  std::map<ChunkKey, Version> counted_;
  std::set<ChunkKey> emptied_;  // Kept for their fighting.
  Version seen_;
  uint64_t ground_revision_ = 0;
};

}  // namespace myriad
