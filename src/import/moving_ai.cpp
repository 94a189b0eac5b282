#include "import/moving_ai.h"

#include <fmt/core.h>

#include "base/text.h"
#include "import/map_limits.h"

namespace myriad {
namespace {

// Swamp blocks too, as it does in the published route lengths.
std::optional<Tile> tile_for(char letter) {
  switch (letter) {
    case '.':
      return Tile(Ground::grass, 2);
    case 'G':
      return Tile(Ground::meadow, 2);
    case 'T':
      return Tile(Ground::forest, 2);
    case 'S':
    case 'W':
      return Tile(Ground::water, 0);
    case '@':
      return Tile(Ground::rock, 5);
    case 'O':
      return Tile(Ground::cliff, 5);
    default:
      return std::nullopt;
  }
}

TerrainSpec read_header(Lines& lines) {
  TerrainSpec spec;
  while (true) {
    const auto line = lines.next();
    if (!line) throw lines.refusal("the file ends before the line \"map\"");
    const auto words = words_of(*line, 3);
    const std::string key = lower_case(words[0]);
    if (key == "map" && words.size() == 1) break;
    if (words.size() != 2 || (key != "type" && key != "width" && key != "height")) {
      throw lines.refusal(
          fmt::format(R"(found {}, expected "type octile", "height N", "width N" or "map")", excerpt(*line)));
    }
    if (key == "type") continue;
    const int32_t side = number_in<int32_t>(words[1]).value_or(0);
    if (side < 1 || side > map_limits::side_tiles) {
      throw lines.refusal(fmt::format("the {} is {}, expected a whole number from 1 to the limit of {}", key,
                                      excerpt(words[1]), map_limits::side_tiles));
    }
    (key == "width" ? spec.width : spec.height) = side;
    if (int64_t{spec.width} * spec.height > map_limits::area_tiles) {
      throw lines.refusal(
          fmt::format("{} x {} is over the limit of {} tiles", spec.width, spec.height, map_limits::area_tiles));
    }
  }
  if (spec.width == 0 || spec.height == 0) throw lines.refusal("a height and a width must come before \"map\"");
  return spec;
}

}  // namespace

Terrain parse_moving_ai(std::string_view text, std::string_view name) {
  Lines lines(text, name);
  Terrain terrain(read_header(lines));
  std::vector<Chunk> band(static_cast<size_t>((terrain.width() + chunk_tiles - 1) / chunk_tiles));
  for (int32_t y = 0; y < terrain.height(); ++y) {
    const auto row = lines.next();
    if (!row) throw lines.refusal(fmt::format("the file ends after {} of its {} rows", y, terrain.height()));
    if (std::ssize(*row) != terrain.width()) {
      throw lines.refusal(fmt::format("this row has {} tiles, but the width is {}", row->size(), terrain.width()));
    }
    for (int32_t x = 0; x < terrain.width(); ++x) {
      const auto tile = tile_for((*row)[x]);
      if (!tile) {
        throw lines.refusal(
            fmt::format("column {} holds {}, expected one of . G T S W @ O", x + 1, excerpt(row->substr(x, 1))));
      }
      band[x / chunk_tiles].at(x % chunk_tiles, y % chunk_tiles) = *tile;
    }
    if (y % chunk_tiles != chunk_tiles - 1 && y != terrain.height() - 1) continue;
    for (int32_t x = 0; x < std::ssize(band); ++x) terrain.store({x, y / chunk_tiles}, band[x]);
  }
  if (lines.next()) throw lines.refusal(fmt::format("more rows than the height of {}", terrain.height()));
  return terrain;
}

}  // namespace myriad
