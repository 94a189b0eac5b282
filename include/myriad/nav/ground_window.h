// The blocked tiles in and around one chunk, a word to a row: all that collision needs, with no lookups.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>

#include "myriad/fixed/point.h"
#include "myriad/terrain/terrain.h"

namespace myriad {

// What `View::ground` returns. It notes what is read, so one thread at a time may use it.
class GroundWindow {
 public:
  // How far it extends past its chunk. Beyond that, everything counts as blocked.
  static constexpr int32_t margin_tiles = 16;

  GroundWindow(const Terrain& terrain, ChunkKey centre);
  // For the engine: over any chunks.
  GroundWindow(const std::function<const Chunk&(ChunkKey)>& chunk_at, ChunkKey centre);

  // Whether a footprint of this half-width (see footprint.h) covers no blocked tile.
  bool fits(Point at, int32_t half) const { return open(at - Point{half, half}, at + Point{half, half}); }

  // Where a footprint that fits at `from` ends up after a step of under a tile, sliding along whatever is in the way.
  Point slide(Point from, Point step, int32_t half) const {
    const Point to = from + step;
    const Point low = {std::min(from.x, to.x) - half, std::min(from.y, to.y) - half};
    const Point high = {std::max(from.x, to.x) + half, std::max(from.y, to.y) + half};
    return open(low, high) ? to : slide_along_walls(from, step, half);
  }

  // Whether the footprint can go straight from one point to the other.
  bool clear_line(Point from, Point to, int32_t half) const;
  // The nearest tile centre or corner within the radius where the footprint fits; otherwise `near` itself.
  Point nearest_fit(Point near, int32_t half, int32_t radius_tiles) const;

  // For the engine: whether a window on the same chunk might have answered differently since `forget_reads`.
  bool differs_where_read(const GroundWindow& other) const;
  void forget_reads() const { rows_read_ = columns_read_ = 0; }

 private:
  static constexpr uint32_t side = 64;

  bool open(Point low, Point high) const {
    const auto left = static_cast<uint32_t>(tile_of(low.x) - left_);
    const auto right = static_cast<uint32_t>(tile_of(high.x) - left_);
    const auto top = static_cast<uint32_t>(tile_of(low.y) - top_);
    const auto bottom = static_cast<uint32_t>(tile_of(high.y) - top_);
    if ((left | right | top | bottom) >= side) return false;
    rows_read_ |= uint64_t{1} << top | uint64_t{1} << bottom;
    columns_read_ |= uint64_t{1} << left | uint64_t{1} << right;
    uint64_t blocked = rows_[top] | rows_[bottom];
    for (uint32_t y = top + 1; y < bottom; ++y) blocked |= rows_[y];
    return blocked << (side - 1 - right) >> (side - 1 - right + left) == 0;
  }
  Point slide_along_walls(Point from, Point step, int32_t half) const;
  Point advance(Point from, Point step, int32_t half) const;

  int32_t left_;
  int32_t top_;
  // Every tile that was read is between the lowest and the highest bit of each.
  mutable uint64_t rows_read_ = 0;
  mutable uint64_t columns_read_ = 0;
  std::array<uint64_t, side> rows_{};
};

}  // namespace myriad
