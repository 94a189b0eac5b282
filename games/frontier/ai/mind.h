// What a realm's commander remembers. It is a service, written by the commander's own commands, so it is saved,
// replayed and moved between machines with the rest of the world.
#pragma once

#include <cstdint>
#include <vector>

#include "frontier/rules/settings.h"
#include "myriad/ai.h"

namespace frontier {

inline constexpr size_t most_region_memories = 96;
inline constexpr size_t most_plots = 64;
inline constexpr size_t most_outlooks = 16;

// How much of something was seen in a region, and where one of them was.
struct SeenAmount {
  int32_t amount = 0;
  Point at;

  bool operator==(const SeenAmount&) const = default;
  static void describe(Describe<SeenAmount>& seen);
};

// A strength that was seen, and counts for less as it ages.
struct StrengthEstimate {
  int32_t strength = 0;
  Tick seen_at = 0;

  int32_t as_of(Tick now) const;

  bool operator==(const StrengthEstimate&) const = default;
  static void describe(Describe<StrengthEstimate>& estimate);
};

struct RegionMemory {
  int32_t x = 0;  // The region.
  int32_t y = 0;
  Player stranger = 0;  // Whose works they are, or else whose fighters.
  StrengthEstimate foes;
  SeenAmount works;
  SeenAmount wealth;
  SeenAmount shrines;  // Holy sites that are no friend's.
  Tick fought_at = 0;
  int32_t open_tiles = 0;

  ChunkKey region() const { return {x, y}; }
  bool is_blank(Tick now) const;

  bool operator==(const RegionMemory&) const = default;
  static void describe(Describe<RegionMemory>& memory);
};

// What analysis made of the land round a home.
struct NoteLand {
  bool known = false;
  Point home;
  Point post;
  std::vector<Point> plots;
  std::vector<Point> outlooks;

  void check(Referee& referee) const;
  static void describe(Describe<NoteLand>& land);
};

struct ScoutingState {
  Id scout = Id::none;
  Tick scout_chosen_at = 0;
  uint8_t errands = 0;      // That the scouts have been sent on. It wraps.
  StrengthEstimate menace;  // The largest force seen lately.
  Role menace_role = Role::none;

  bool operator==(const ScoutingState&) const = default;
  static void describe(Describe<ScoutingState>& scouting);
};

// Each memory replaces that of its region.
struct Remember {
  ScoutingState scouting;
  std::vector<RegionMemory> memories;

  void check(Referee& referee) const;
  static void describe(Describe<Remember>& remember);
};

// Those two commands once they are checked. No command may be a message too.
struct LandNoted {
  NoteLand land;

  static void describe(Describe<LandNoted>& noted);
};

struct Remembered {
  Remember news;

  static void describe(Describe<Remembered>& remembered);
};

struct Mind {
  NoteLand land;
  ScoutingState scouting;
  std::vector<RegionMemory> memories;  // The least lately changed first, which is the first to be forgotten.

  const RegionMemory* memory_of(ChunkKey region) const;
  void learn(const Remember& news, Tick now);
  SummaryMap summary(Tick now) const;

  void step(ServiceTurn& turn);
  static void describe(Describe<Mind>& mind);
};

}  // namespace frontier
