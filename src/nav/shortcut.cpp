#include "nav/shortcut.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "nav/cells.h"
#include "nav/quick_length.h"

namespace myriad::nav {

bool Shortcuts::improve(Obstacles& obstacles, int32_t size, std::vector<Waypoint>& way, uint32_t until_work,
                        uint32_t& work) {
  const Point from = way.front().at;
  const Point to = way.back().at;
  int64_t length = 0;
  for (size_t index = 1; index < way.size(); ++index) length += quick_length(way[index].at - way[index - 1].at);
  const int64_t worth_finding = length * 100 / 104;
  const Point span{std::abs(to.x - from.x), std::abs(to.y - from.y)};
  const int64_t eight_ways = std::max(span.x, span.y) + int64_t{std::min(span.x, span.y)} * 414 / 1000;
  if (worth_finding <= eight_ways || worth_finding > tiles(2 * most_mesh_cells) || work >= until_work) return false;

  // Every way that short lies in an ellipse with the two ends as its foci.
  const auto reach = [&](int32_t across) {
    return static_cast<int32_t>(floor_sqrt(static_cast<uint64_t>(worth_finding * worth_finding - square(across)))) / 2 +
           1;
  };
  const Point centre = (from + to) / 2;
  const Point extent{std::max(reach(span.y), span.x / 2), std::max(reach(span.x), span.y / 2)};
  const int32_t left = tile_of(centre.x - extent.x);
  const int32_t top = tile_of(centre.y - extent.y);
  const int32_t width = tile_of(centre.x + extent.x) - left + 1;
  const int32_t height = tile_of(centre.y + extent.y) - top + 1;
  if (width > most_mesh_cells || height > most_mesh_cells) return false;

  const size_t row_words = width > 64 ? 2 : 1;
  rows_.assign(row_words * static_cast<size_t>(height), 0);
  std::array<uint64_t, most_mesh_cells> strip{};
  for (int32_t x = 0; x < width; x += chunk_tiles) {
    obstacles.open_cells({left + x, top, std::min(width - x, chunk_tiles), height}, size, strip.data());
    for (int32_t y = 0; y < height; ++y) rows_[y * row_words + x / 64] |= strip[y] << (x % 64);
  }
  mesh_.build(rows_, row_words, cell_margin(size));
  const Point origin{tiles(left), tiles(top)};
  const uint32_t allowed = until_work - work;
  work += static_cast<uint32_t>(height) / 4 + static_cast<uint32_t>(mesh_.rectangles.size()) / 2;
  work += search_.seek(mesh_, from - origin, to - origin, static_cast<uint32_t>(worth_finding), allowed);
  if (search_.lengths().back() == no_way) return false;

  way.assign(1, {to});
  append_corners(mesh_, origin, search_.previous().data(), mesh_.spots.size(), way);
  way.push_back({from});
  std::reverse(way.begin(), way.end());
  return true;
}

}  // namespace myriad::nav
