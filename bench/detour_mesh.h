// A tiled Detour mesh of a terrain, built by Recast. One unit is a map tile; the map's y is Detour's z.
#pragma once

#include <DetourNavMesh.h>

#include <array>
#include <cstdint>
#include <memory>

#include "myriad/terrain/terrain.h"

namespace myriad::bench {

inline std::array<float, 3> detour_position(Point at) {
  return {static_cast<float>(at.x) / steps_per_tile, 0, static_cast<float>(at.y) / steps_per_tile};
}

enum class Outline : uint8_t {
  exact,  // The mesh covers the open tiles and nothing else, as Myriad's does for a point.
  rough,  // Recast's usual settings: far fewer polygons, but they stray up to 1.3 tiles over blocked ground.
};

// Recast is spared all that a flat grid does not need: no triangles to rasterise, no filters, no erosion and no
// detail mesh.
class DetourMesh {
 public:
  // `tile_side` is the side of one of Detour's tiles, in map tiles.
  explicit DetourMesh(const Terrain& terrain, int32_t tile_side = chunk_tiles, Outline outline = Outline::exact);

  dtNavMesh& mesh() { return *mesh_; }
  // Builds again each of Detour's tiles that the area touches.
  void rebuild(TileRect area);

 private:
  void build_tile(int32_t column, int32_t row);

  const Terrain& terrain_;
  int32_t tile_side_;
  Outline outline_;
  std::unique_ptr<dtNavMesh, void (*)(dtNavMesh*)> mesh_{dtAllocNavMesh(), dtFreeNavMesh};
};

}  // namespace myriad::bench
