// Quick questions about blocked tiles, answered from a bounded copy of the terrain's bits.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "myriad/nav/navigator.h"
#include "myriad/terrain/terrain.h"

namespace myriad::nav {

class Obstacles {
 public:
  explicit Obstacles(const Terrain& terrain);

  void forget(ChunkKey key);
  void forget_all();
  // From now on it answers for the original map with this overlay. Returns the chunks where that differs from the last
  // overlay, which the caller must `forget`.
  std::vector<ChunkKey> set_overlay(std::span<const ChunkOverlay> overlay);
  bool has_overlay() const { return overlay_.has_value(); }

  // Whether a square that reaches `half` steps from its centre covers no blocked tile, at rest or all along a line.
  bool fits(Point at, int32_t half);
  bool clear_line(Point from, Point to, int32_t half);
  // The centre of the nearest open cell (cells.h), as a position on the map. Ties go to the north, then the west.
  std::optional<Point> nearest_cell(Point near, int32_t size, int32_t radius_tiles);

  // Sets bit i of rows[j] when cell (area.x + i, area.y + j) is open. The area is at most `most_columns` wide.
  static constexpr int32_t most_columns = 48;
  void open_cells(TileRect area, int32_t size, uint64_t* rows);

 private:
  // Open ground is passed a band of rows at a time.
  static constexpr int32_t band_shift = 3;
  static constexpr int32_t row_shift = 0;

  struct Entry {
    ChunkKey key;
    std::array<uint32_t, (chunk_tiles >> band_shift)> bands;  // The columns blocked in any of a band's rows.
    ChunkBits blocked;
  };

  Entry& slot(ChunkKey key) { return entries_[((key.y & mask_) << shift_) | (key.x & mask_)]; }
  // The reference lasts until the next call.
  const Entry& entry_for(ChunkKey key) {
    Entry& entry = slot(key);
    if (entry.key != key) [[unlikely]] {
      load(key, entry);
    }
    return entry;
  }
  void load(ChunkKey key, Entry& entry) const;
  // A strip is a row or a band, as `shift` says. `left`, `right`, `low` and `high` are in steps.
  template <int32_t shift>
  bool strip_clear(int32_t strip, int32_t left, int32_t right);
  template <int32_t shift>
  bool box_clear(Point low, Point high);

  const Terrain& terrain_;
  std::optional<std::vector<ChunkOverlay>> overlay_;  // In order of key.
  int32_t shift_ = 0;
  int32_t mask_ = 0;
  std::vector<Entry> entries_;  // A square of chunks that the map wraps around.
};

}  // namespace myriad::nav
