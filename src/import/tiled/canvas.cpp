#include "import/tiled/canvas.h"

#include <algorithm>
#include <cmath>

namespace myriad::tiled {
namespace {

// At the height that looks right on a flat map: water low, cliffs and rock high.
constexpr Tile usual_tile(Ground ground) {
  if (ground == Ground::water || ground == Ground::ford || ground == Ground::nothing) return Tile(ground, 0);
  return Tile(ground, ground == Ground::cliff || ground == Ground::rock ? 5 : 2);
}

// The first tile whose centre is at or past `edge`, within the given span.
int64_t first_centre(double edge, int32_t start, int32_t length) {
  return static_cast<int64_t>(std::clamp<double>(std::ceil(edge - 0.5), start, start + length));
}

}  // namespace

void Canvas::Cell::cover_with(const Surface& surface) {
  if (surface.ground && (surface.blocks != false || !myriad::blocks(*surface.ground))) {
    ground = *surface.ground;
  } else if (surface.ground == Ground::water) {
    ground = Ground::ford;
  }
  if (surface.bridge == true) {
    blocks = false;
    if (myriad::blocks(ground)) ground = ground == Ground::water ? Ground::ford : Ground::dirt;
  } else if (surface.blocks == true) {
    blocks = true;
  }
}

Canvas::Canvas(TileRect area, const Surface& base) : area_(area) {
  Cell cell;
  cell.cover_with(base);
  cells_.assign(static_cast<size_t>(area.width) * area.height, cell);
}

void Canvas::paint(int64_t x, int64_t y, const Surface& surface) {
  x -= area_.x;
  y -= area_.y;
  if (x >= 0 && y >= 0 && x < area_.width && y < area_.height) cells_[y * area_.width + x].cover_with(surface);
}

bool Canvas::fill(const std::vector<Spot>& outline, const Surface& surface, const Element& object) {
  const auto [top, bottom] = std::ranges::minmax(outline, {}, &Spot::y);
  const int64_t first_row = first_centre(top.y, area_.y, area_.height);
  const int64_t end_row = first_centre(bottom.y, area_.y, area_.height);
  shape_cells_.spend((end_row - first_row) * std::ssize(outline), object);
  bool any = false;
  std::vector<int64_t> crossings;
  for (int64_t y = first_row; y < end_row; ++y) {
    const double level = static_cast<double>(y) + 0.5;
    crossings.clear();
    Spot last = outline.back();
    for (const Spot next : outline) {
      if ((last.y <= level) != (next.y <= level)) {
        const double x = last.x + (next.x - last.x) * (level - last.y) / (next.y - last.y);
        crossings.push_back(first_centre(x, area_.x, area_.width));
      }
      last = next;
    }
    std::ranges::sort(crossings);
    for (size_t i = 0; i + 1 < crossings.size(); i += 2) {
      shape_cells_.spend(crossings[i + 1] - crossings[i], object);
      for (int64_t x = crossings[i]; x < crossings[i + 1]; ++x) paint(x, y, surface);
      any = any || crossings[i] < crossings[i + 1];
    }
  }
  return any;
}

void Canvas::stroke(Spot from, Spot to, const Surface& surface, const Element& object) {
  auto x = static_cast<int64_t>(std::floor(from.x));
  auto y = static_cast<int64_t>(std::floor(from.y));
  int64_t columns = std::abs(static_cast<int64_t>(std::floor(to.x)) - x);
  int64_t rows = std::abs(static_cast<int64_t>(std::floor(to.y)) - y);
  shape_cells_.spend(columns + rows + 1, object);
  // How far along the line it leaves a tile, on one axis.
  const auto leaves = [](int64_t tile, double start, double end) {
    return (static_cast<double>(end > start ? tile + 1 : tile) - start) / (end - start);
  };
  for (paint(x, y, surface); columns + rows > 0; paint(x, y, surface)) {
    if (rows == 0 || (columns > 0 && leaves(x, from.x, to.x) < leaves(y, from.y, to.y))) {
      x += to.x > from.x ? 1 : -1;
      --columns;
    } else {
      y += to.y > from.y ? 1 : -1;
      --rows;
    }
  }
}

Terrain Canvas::finish() const {
  Terrain terrain({area_.width, area_.height});
  for (int32_t top = 0; top < area_.height; top += chunk_tiles) {
    for (int32_t left = 0; left < area_.width; left += chunk_tiles) {
      Chunk chunk;
      for (int32_t y = 0; y < std::min(chunk_tiles, area_.height - top); ++y) {
        for (int32_t x = 0; x < std::min(chunk_tiles, area_.width - left); ++x) {
          const Cell cell = cells_[static_cast<size_t>(top + y) * area_.width + left + x];
          chunk.at(x, y) = usual_tile(cell.blocks && !blocks(cell.ground) ? Ground::rock : cell.ground);
        }
      }
      terrain.store(chunk_of_tile(left, top), chunk);
    }
  }
  return terrain;
}

}  // namespace myriad::tiled
