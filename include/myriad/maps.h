// Makes a map in code. Coordinates are tiles within 2^21 of zero, later strokes cover earlier ones, and whatever
// falls off the map is left out. Only the chunks that are painted take memory.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "myriad/game.h"

namespace myriad {

// A tile's column and row.
struct TileSpot {
  int32_t x = 0;
  int32_t y = 0;
};

class MapBuilder {
 public:
  // Starts from plain grass, or from generated land if the spec says so.
  explicit MapBuilder(TerrainSpec spec) : map_{Terrain(spec), {}} {}

  // These three paint the whole map, a rectangle and a filled circle.
  MapBuilder& fill(Tile tile);
  MapBuilder& rectangle(TileRect area, Tile tile);
  MapBuilder& disc(TileSpot centre, int32_t radius, Tile tile);
  // Drawn with a square brush and no diagonal steps: a unit `width` tiles wide fits along a road, and nothing slips
  // through a wall.
  MapBuilder& line(TileSpot from, TileSpot to, int32_t width, Tile tile);
  // Lines from each stop to the next.
  MapBuilder& road(const std::vector<TileSpot>& stops, int32_t width, Tile tile = Tile(Ground::dirt));
  // One character a tile and one line a row, after an optional first line break:
  //   . grass   , meadow   : sand   _ dirt   = ford   ~ water   T forest   ^ cliff   # rock
  // A space leaves its tile alone. With any other character it returns false and paints nothing.
  [[nodiscard]] bool draw(TileSpot corner, std::string_view picture);
  // Adds a named spot.
  MapBuilder& mark(Marker marker);

  // The map so far. Give its terrain to `Genesis::begin`.
  Map build() const;

 private:
  Map map_;
  std::map<ChunkKey, Chunk> painted_;
};

}  // namespace myriad
