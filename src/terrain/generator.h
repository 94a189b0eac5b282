// Land made from a seed, one chunk at a time, in any order.
#pragma once

#include <cstdint>

#include "myriad/terrain/chunk.h"

namespace myriad {

// Fills in the chunk's tiles. A pure function of its arguments, and the same on every target.
void generate_tiles(uint64_t seed, ChunkKey key, Chunk& chunk);

}  // namespace myriad
