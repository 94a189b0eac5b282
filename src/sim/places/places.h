// The engine's own messages about places, and the moves that it grants.
#pragma once

#include <cstdint>
#include <vector>

#include "myriad/sim/places.h"
#include "sim/mail/mail.h"

namespace myriad {

// The regions of a map and of the margin round it, as a rectangle of chunks.
TileRect chunks_around(const Chart& chart);
// Those that its tiles are in.
std::vector<ChunkKey> chunks_of(const Chart& chart);

// From something that has died, and may have held others.
struct Vacated {
  static void describe(Describe<Vacated>& vacated);
};

// Published, like a ground edit: one chunk of an inner map, or with no tiles its end.
struct GroundLaid : ChunkKey {
  std::vector<uint8_t> tiles;

  static void describe(Describe<GroundLaid>& laid);
};

// A move that has been granted for this tick.
struct Relocation {
  Id what = Id::none;
  Id holder = Id::none;
  Point at;
  Player owner = 0;
  const Head* beside = nullptr;  // The outermost holder that it is leaving.
};

}  // namespace myriad
