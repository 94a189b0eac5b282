#include "detour_mesh.h"

#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <bit>

#include "base/refusal.h"

namespace myriad::bench {
namespace {

constexpr int32_t border = 1;
constexpr int32_t head_room = 2;
// Under the depth of a one-tile notch, so that no outline cuts across a blocked tile.
constexpr float exact_error = 0.3F;
constexpr float rough_error = 1.3F;
constexpr int32_t merged_region_cells = 400;
constexpr int32_t reference_bits = 22;

void require(bool done, const char* what) {
  if (!done) throw Refusal(std::string("Recast could not ") + what);
}

}  // namespace

DetourMesh::DetourMesh(const Terrain& terrain, int32_t tile_side, Outline outline)
    : terrain_(terrain), tile_side_(tile_side), outline_(outline) {
  const auto count =
      static_cast<uint32_t>(((terrain.width() - 1) / tile_side + 1) * ((terrain.height() - 1) / tile_side + 1));
  dtNavMeshParams params{};
  params.tileWidth = params.tileHeight = static_cast<float>(tile_side);
  params.maxTiles = static_cast<int>(std::bit_ceil(count));
  params.maxPolys = std::min((1 << reference_bits) / params.maxTiles, 1 << 15);
  require(dtStatusSucceed(mesh_->init(&params)), "make a mesh of so many tiles");
  rebuild({0, 0, terrain.width(), terrain.height()});
}

void DetourMesh::rebuild(TileRect area) {
  for (int32_t row = area.y / tile_side_; row <= (area.y + area.height - 1) / tile_side_; ++row) {
    for (int32_t column = area.x / tile_side_; column <= (area.x + area.width - 1) / tile_side_; ++column) {
      build_tile(column, row);
    }
  }
}

void DetourMesh::build_tile(int32_t column, int32_t row) {
  mesh_->removeTile(mesh_->getTileRefAt(column, row, 0), nullptr, nullptr);
  const int32_t side = tile_side_ + 2 * border;
  const int32_t left = column * tile_side_ - border;
  const int32_t top = row * tile_side_ - border;
  const std::array<float, 3> low{static_cast<float>(left), -1, static_cast<float>(top)};
  const std::array<float, 3> high{static_cast<float>(left + side), 4, static_cast<float>(top + side)};
  rcContext context(false);
  rcHeightfield field;
  require(rcCreateHeightfield(&context, field, side, side, low.data(), high.data(), 1, 1), "make a height field");
  for (int32_t y = top; y < top + side; ++y) {
    uint32_t blocked = 0;
    for (int32_t x = left; x < left + side; ++x) {
      if (x == left || x % chunk_tiles == 0) blocked = terrain_.chunk(chunk_of_tile(x, y)).blocked[y & 31];
      if ((blocked >> (x & 31) & 1U) == 0) rcAddSpan(&context, field, x - left, y - top, 0, 1, RC_WALKABLE_AREA, 1);
    }
  }
  const std::unique_ptr<rcCompactHeightfield, void (*)(rcCompactHeightfield*)> compact(rcAllocCompactHeightfield(),
                                                                                       rcFreeCompactHeightfield);
  const std::unique_ptr<rcContourSet, void (*)(rcContourSet*)> outlines(rcAllocContourSet(), rcFreeContourSet);
  const std::unique_ptr<rcPolyMesh, void (*)(rcPolyMesh*)> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
  require(rcBuildCompactHeightfield(&context, head_room, 1, field, *compact), "compact a height field");
  // On exact outlines monotone regions are searched as quickly as watershed ones, and are built sooner.
  const bool exact = outline_ == Outline::exact;
  require(exact ? rcBuildRegionsMonotone(&context, *compact, border, 0, merged_region_cells)
                : rcBuildDistanceField(&context, *compact) &&
                      rcBuildRegions(&context, *compact, border, 0, merged_region_cells),
          "find regions");
  require(rcBuildContours(&context, *compact, exact ? exact_error : rough_error, 0, *outlines), "trace outlines");
  if (outlines->nconts == 0) return;
  require(rcBuildPolyMesh(&context, *outlines, DT_VERTS_PER_POLYGON, *polygons), "make polygons");
  if (polygons->npolys == 0) return;
  std::fill_n(polygons->flags, polygons->npolys, 1);

  dtNavMeshCreateParams params{};
  params.verts = polygons->verts;
  params.vertCount = polygons->nverts;
  params.polys = polygons->polys;
  params.polyAreas = polygons->areas;
  params.polyFlags = polygons->flags;
  params.polyCount = polygons->npolys;
  params.nvp = polygons->nvp;
  params.walkableHeight = head_room;
  params.walkableClimb = params.cs = params.ch = 1;
  params.tileX = column;
  params.tileY = row;
  params.buildBvTree = true;
  rcVcopy(params.bmin, polygons->bmin);
  rcVcopy(params.bmax, polygons->bmax);
  unsigned char* data = nullptr;
  int size = 0;
  require(dtCreateNavMeshData(&params, &data, &size), "pack a tile");
  require(dtStatusSucceed(mesh_->addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr)), "add a tile");
}

}  // namespace myriad::bench
