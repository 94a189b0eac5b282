#include "myriad/sim/genesis.h"

#include <algorithm>

namespace myriad {
namespace {

constexpr int32_t tries_for_a_spot = 256;

}  // namespace

Point open_spot(const Terrain& terrain, Random& random, Point near, int32_t radius) {
  for (int32_t tries = 0; tries < tries_for_a_spot; ++tries) {
    const int32_t spread = std::clamp(tile_of(radius), 0, max_world_tiles) + tries / 4;
    const int32_t x = tile_of(near.x) + random.between(-spread, spread);
    const int32_t y = tile_of(near.y) + random.between(-spread, spread);
    if (terrain.contains(tile_centre(x, y)) && !terrain.blocked(x, y)) return tile_centre(x, y);
  }
  return near;
}

Point Genesis::open_spot() {
  const int32_t width = terrain().width();
  const int32_t height = terrain().height();
  return myriad::open_spot(terrain(), random_, tile_centre(width / 2, height / 2), tiles(std::max(width, height) / 2));
}

}  // namespace myriad
