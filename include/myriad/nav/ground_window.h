// The blocked tiles in and around one chunk, a word to a row: all that collision needs, with no lookups.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "myriad/fixed/point.h"
#include "myriad/terrain/terrain.h"

namespace myriad {

// What `View::ground` returns.
class GroundWindow {
 public:
  // How far it extends past its chunk. Beyond that, everything counts as blocked.
  static constexpr int32_t margin_tiles = 16;

  GroundWindow(const Terrain& terrain, ChunkKey centre);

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

 private:
  static constexpr uint32_t side = 64;

  bool open(Point low, Point high) const {
    const auto left = static_cast<uint32_t>(tile_of(low.x) - left_);
    const auto right = static_cast<uint32_t>(tile_of(high.x) - left_);
    const auto top = static_cast<uint32_t>(tile_of(low.y) - top_);
    const auto bottom = static_cast<uint32_t>(tile_of(high.y) - top_);
    if ((left | right | top | bottom) >= side) return false;
    uint64_t blocked = rows_[top] | rows_[bottom];
    for (uint32_t y = top + 1; y < bottom; ++y) blocked |= rows_[y];
    return blocked << (side - 1 - right) >> (side - 1 - right + left) == 0;
  }
  Point slide_along_walls(Point from, Point step, int32_t half) const;
  Point advance(Point from, Point step, int32_t half) const;

  int32_t left_;
  int32_t top_;
  std::array<uint64_t, side> rows_{};
};

}  // namespace myriad
