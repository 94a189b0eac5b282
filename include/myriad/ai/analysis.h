// Divides open ground into areas, and finds the narrow places between them.
#pragma once

#include <cstdint>
#include <vector>

#include "myriad/ai/ground_patch.h"

namespace myriad {

// An open stretch of ground.
struct LandArea {
  Point centre;                 // Its roomiest tile.
  int32_t clearance_tiles = 0;  // From there to the nearest obstacle.
  int32_t tile_count = 0;
};

// A narrow place between two areas.
struct Choke {
  Point at;
  std::array<Point, 2> ends;
  std::array<int32_t, 2> areas{};
  int32_t width_tiles = 0;
};

// What `analyse` finds.
struct Analysis {
  std::vector<LandArea> areas;  // The roomiest first.
  std::vector<Choke> chokes;
  std::vector<int32_t> area_of;  // By the patch's index; -1 for a blocked tile, and in a pocket too small to count.
};

// Divides a patch into areas and chokes.
Analysis analyse(const GroundPatch& patch);

}  // namespace myriad
