// Quick questions about blocked tiles, answered from a bounded copy of the terrain's bits.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "terrain/terrain.h"

namespace myriad::nav {

class Obstacles {
 public:
  explicit Obstacles(const Terrain& terrain);

  void forget(ChunkKey key);
  void forget_all();

  // Whether a square that reaches `half` steps from its centre covers no blocked tile, at rest or all along a line.
  bool fits(Point at, int32_t half);
  bool clear_line(Point from, Point to, int32_t half);
  // The centre of the nearest open cell (cells.h), as a position on the map. Ties go to the north, then the west.
  std::optional<Point> nearest_cell(Point near, int32_t size, int32_t radius_tiles);

  // Sets bit i of rows[j] when cell (area.x + i, area.y + j) is open. The area is at most `most_columns` wide.
  static constexpr int32_t most_columns = 48;
  void open_cells(TileRect area, int32_t size, uint64_t* rows);

 private:
  struct Entry {
    ChunkKey key;
    ChunkBits blocked;
  };

  Entry& slot(ChunkKey key) { return entries_[((key.y & mask_) << shift_) | (key.x & mask_)]; }
  // The reference lasts until the next call.
  const ChunkBits& bits(ChunkKey key) {
    Entry& entry = slot(key);
    if (entry.key != key) [[unlikely]] {
      entry = {key, terrain_.chunk(key).blocked};
    }
    return entry.blocked;
  }
  bool row_clear(int32_t y, int32_t first, int32_t last);
  bool box_clear(Point low, Point high);

  const Terrain& terrain_;
  int32_t shift_ = 0;
  int32_t mask_ = 0;
  std::vector<Entry> entries_;  // A square of chunks that the map wraps around.
};

}  // namespace myriad::nav
