// The bits of a chunk of ground, for saves and the wire.
#pragma once

#include "myriad/terrain/chunk.h"
#include "schema/bits.h"

namespace myriad {

void write_chunk(BitWriter& out, const Chunk& chunk);
Chunk read_chunk(BitReader& in);

}  // namespace myriad
