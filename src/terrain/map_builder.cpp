#include "myriad/maps.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

namespace myriad {

MapBuilder& MapBuilder::fill(Tile tile) { return rectangle({0, 0, map_.terrain.width(), map_.terrain.height()}, tile); }

MapBuilder& MapBuilder::rectangle(TileRect area, Tile tile) {
  const int32_t right = std::min(area.x + area.width, map_.terrain.width());
  const int32_t bottom = std::min(area.y + area.height, map_.terrain.height());
  for (int32_t y = std::max(area.y, 0); y < bottom; ++y) {
    for (int32_t x = std::max(area.x, 0); x < right;) {
      const ChunkKey key = chunk_of_tile(x, y);
      Chunk& chunk = painted_.try_emplace(key, map_.terrain.chunk(key)).first->second;
      const int32_t end = std::min(right, (key.x + 1) * chunk_tiles);
      for (; x < end; ++x) chunk.at(x % chunk_tiles, y % chunk_tiles) = tile;
    }
  }
  return *this;
}

MapBuilder& MapBuilder::disc(TileSpot centre, int32_t radius, Tile tile) {
  for (int32_t y = -radius; y <= radius; ++y) {
    // Half a tile more than the radius, which leaves no lone tile at each pole.
    const auto half = static_cast<int32_t>(floor_sqrt(static_cast<uint64_t>(square(radius) + radius - square(y))));
    rectangle({centre.x - half, centre.y + y, 2 * half + 1, 1}, tile);
  }
  return *this;
}

MapBuilder& MapBuilder::line(TileSpot from, TileSpot to, int32_t width, Tile tile) {
  const int64_t columns = std::abs(to.x - from.x);
  const int64_t rows = std::abs(to.y - from.y);
  TileSpot at = from;
  for (int64_t across = 0, down = 0; across <= columns && down <= rows;) {
    rectangle({at.x - width / 2, at.y - width / 2, width, width}, tile);
    if ((2 * across + 1) * rows < (2 * down + 1) * columns) {
      at.x += to.x > from.x ? 1 : -1;
      ++across;
    } else {
      at.y += to.y > from.y ? 1 : -1;
      ++down;
    }
  }
  return *this;
}

MapBuilder& MapBuilder::road(const std::vector<TileSpot>& stops, int32_t width, Tile tile) {
  for (size_t i = 0; i + 1 < stops.size(); ++i) line(stops[i], stops[i + 1], width, tile);
  return *this;
}

bool MapBuilder::draw(TileSpot corner, std::string_view picture) {
  constexpr std::string_view letters = ".,:_=~T^# \n";
  constexpr std::array grounds{Ground::grass, Ground::meadow, Ground::sand,  Ground::dirt, Ground::ford,
                               Ground::water, Ground::forest, Ground::cliff, Ground::rock};
  if (picture.find_first_not_of(letters) != std::string_view::npos) return false;
  if (picture.starts_with('\n')) picture.remove_prefix(1);
  TileSpot at = corner;
  for (const char letter : picture) {
    if (const size_t index = letters.find(letter); index < grounds.size())
      rectangle({at.x, at.y, 1, 1}, Tile(grounds[index]));
    at = letter == '\n' ? TileSpot{corner.x, at.y + 1} : TileSpot{at.x + 1, at.y};
  }
  return true;
}

MapBuilder& MapBuilder::mark(Marker marker) {
  if (map_.terrain.contains(marker.at)) map_.markers.push_back(std::move(marker));
  return *this;
}

Map MapBuilder::build() const {
  Map map = map_;
  for (const auto& [key, chunk] : painted_) map.terrain.store(key, chunk);
  return map;
}

}  // namespace myriad
