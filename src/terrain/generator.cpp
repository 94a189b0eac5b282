#include "terrain/generator.h"

#include "fixed/random.h"

namespace myriad {

void generate_tiles(uint64_t seed, ChunkKey key, Chunk& chunk) {
  Random random(seed, key.x, key.y);
  const int32_t radius = random.between(0, 7);
  const int32_t centre_x = random.between(radius + 1, chunk_tiles - radius - 2);
  const int32_t centre_y = random.between(radius + 1, chunk_tiles - radius - 2);
  const Ground obstacle = random.chance(1, 2) ? Ground::forest : Ground::water;
  for (int32_t y = 0; y < chunk_tiles; ++y) {
    for (int32_t x = 0; x < chunk_tiles; ++x) {
      const bool inside = (x - centre_x) * (x - centre_x) + (y - centre_y) * (y - centre_y) < radius * radius;
      chunk.at(x, y) = Tile(inside ? obstacle : Ground::grass);
    }
  }
}

}  // namespace myriad
