// Which tiles of a rectangle can be walked on: all that terrain analysis needs, in a form that can be sent.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "myriad/schema/describe.h"
#include "myriad/terrain/terrain.h"

namespace myriad {

inline constexpr int32_t widest_sent_patch = 256;
inline constexpr std::array<Point, 4> four_ways = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

// Its tiles are counted from its own corner.
struct GroundPatch : TileRect {
  std::vector<uint32_t> open_bits;  // Row by row, with no padding.

  // Whether built tiles count as blocked. `original` leaves out repaints too, so it shows nothing that fog hides.
  enum class Buildings : uint8_t { block, ignored, original };
  // The part of the area that is on the map.
  static GroundPatch of(const Terrain& terrain, TileRect area, Buildings buildings);

  // How many tiles it has. They are indexed row by row.
  size_t size() const { return static_cast<size_t>(width) * static_cast<size_t>(height); }
  bool holds(Point tile) const { return tile.x >= 0 && tile.y >= 0 && tile.x < width && tile.y < height; }
  size_t index_of(Point tile) const {
    return static_cast<size_t>(tile.y) * static_cast<size_t>(width) + static_cast<size_t>(tile.x);
  }
  Point tile_at(size_t index) const {
    return {static_cast<int32_t>(index) % width, static_cast<int32_t>(index) / width};
  }
  // Whether a tile can be walked on.
  bool is_open(Point tile) const {
    const size_t index = index_of(tile);
    return holds(tile) && index / 32 < open_bits.size() && (open_bits[index / 32] >> (index % 32) & 1U) != 0;
  }
  // Whether the square that reaches this far each way is all open.
  bool is_clear(Point tile, int32_t reach_tiles) const;

  // These two convert between the world's points and its own tiles.
  Point tile_under(Point at) const { return {tile_of(at.x) - x, tile_of(at.y) - y}; }
  Point centre_of(Point tile) const { return tile_centre(x + tile.x, y + tile.y); }

  static void describe(Describe<GroundPatch>& patch);
};

// The tiles that can be reached from one, the nearest first, and the steps to each.
struct Walks {
  Walks(const GroundPatch& patch, Point from_tile);

  std::vector<Point> tiles;
  std::vector<int32_t> steps;  // By the patch's index; -1 where there is no way.
};

}  // namespace myriad
