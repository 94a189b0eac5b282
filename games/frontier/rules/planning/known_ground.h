// The edits to the ground that one player knows of. With the original map, it is all that the player's routes depend
// on.
#pragma once

#include <cstdint>
#include <vector>

#include "frontier/rules/constants.h"
#include "myriad/service.h"

namespace frontier {

// When it is full, the row that was seen longest ago is forgotten, and one with the player's own buildings last.
inline constexpr size_t most_known_rows = 4096;
// Another's obstacle that has not been seen for this long may be gone, and is worth trying again.
inline constexpr Tick obstacle_memory_ticks = Tick{600} * ticks_per_second;

// One row of one chunk, with a bit for each column.
struct KnownRow {
  int32_t chunk_x = 0;
  int32_t y = 0;
  uint32_t blocked = 0;  // Open on the original map.
  uint32_t opened = 0;   // Blocked on the original map.
  uint32_t own = 0;      // Under the player's buildings.
  Tick seen_at = 0;

  static void describe(Describe<KnownRow>& row);
};

struct KnownGround {
  std::vector<KnownRow> rows;  // In order of column of chunks, then of row.
  Tick changed_at = 0;

  // Learns the truth about the tiles whose centres are within the radius.
  void look(const Terrain& terrain, Point from, int32_t radius, Tick now);
  void add_own(TileRect plot, Tick now);
  void remove_own(const Terrain& terrain, TileRect plot, Tick now);
  // All but the player's own buildings.
  void forget(TileRect area, Tick now);
  // Only others' obstacles that were not seen on this tick.
  void forget_unseen(TileRect area, Tick now);
  void expire(Tick now);

  // It leaves out others' obstacles that were last seen before this tick.
  std::vector<ChunkOverlay> overlay(Tick seen_since = 0) const;

  static void describe(Describe<KnownGround>& ground);

 private:
  // Calls `change` with the row, which is blank if it is not known, and keeps what is left in it.
  template <class Change>
  void update(int32_t chunk_x, int32_t y, Tick now, Change change);
  // The same for each row of an area, and with the columns that the area covers.
  template <class Change>
  void update(TileRect area, Tick now, Change change);
};

}  // namespace frontier
