#include "myriad/ai/ground_patch.h"

#include <algorithm>

namespace myriad {

GroundPatch GroundPatch::of(const Terrain& terrain, TileRect area, Buildings buildings) {
  GroundPatch patch;
  patch.x = std::clamp(area.x, 0, terrain.width());
  patch.y = std::clamp(area.y, 0, terrain.height());
  patch.width = std::clamp(area.x + area.width, patch.x, terrain.width()) - patch.x;
  patch.height = std::clamp(area.y + area.height, patch.y, terrain.height()) - patch.y;
  patch.open_bits.resize((patch.size() + 31) / 32);
  size_t index = 0;
  for (int32_t row = patch.y; row < patch.y + patch.height; ++row) {
    uint32_t blocked = 0;
    for (int32_t column = patch.x; column < patch.x + patch.width; ++column, ++index) {
      if (column == patch.x || column % chunk_tiles == 0) {
        const Chunk& chunk = terrain.chunk(chunk_of_tile(column, row));
        blocked = chunk.blocked[row & 31] & ~(buildings == Buildings::ignored ? chunk.built[row & 31] : 0U);
        if (buildings == Buildings::original) blocked = chunk.originally_blocked(row & 31);
      }
      patch.open_bits[index / 32] |= (~blocked >> (column & 31) & 1U) << (index % 32);
    }
  }
  return patch;
}

bool GroundPatch::is_clear(Point tile, int32_t reach_tiles) const {
  for (int32_t down = -reach_tiles; down <= reach_tiles; ++down) {
    for (int32_t across = -reach_tiles; across <= reach_tiles; ++across) {
      if (!is_open(tile + Point{across, down})) return false;
    }
  }
  return true;
}

void GroundPatch::describe(Describe<GroundPatch>& patch) {
  patch.field("x", &GroundPatch::x).range(0, max_world_tiles);
  patch.field("y", &GroundPatch::y).range(0, max_world_tiles);
  patch.field("width", &GroundPatch::width).range(0, widest_sent_patch);
  patch.field("height", &GroundPatch::height).range(0, widest_sent_patch);
  patch.field("open", &GroundPatch::open_bits).at_most(size_t{widest_sent_patch} * widest_sent_patch / 32);
}

Walks::Walks(const GroundPatch& patch, Point from_tile) : steps(patch.size(), -1) {
  if (!patch.is_open(from_tile)) return;
  steps[patch.index_of(from_tile)] = 0;
  tiles.push_back(from_tile);
  for (size_t nth = 0; nth < tiles.size(); ++nth) {
    const Point here = tiles[nth];
    for (const Point way : four_ways) {
      if (!patch.is_open(here + way) || steps[patch.index_of(here + way)] >= 0) continue;
      steps[patch.index_of(here + way)] = steps[patch.index_of(here)] + 1;
      tiles.push_back(here + way);
    }
  }
}

}  // namespace myriad
