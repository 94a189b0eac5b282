// Regions: the cells of the sparse grid that a world is stored, replicated and divided by. One is 32 x 32 tiles, or in
// space a cube of 32 km.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

#include "myriad/fixed/hash.h"
#include "myriad/fixed/point.h"
#include "myriad/schema/state.h"
#include "myriad/sim/entity.h"
#include "myriad/terrain/chunk.h"

namespace myriad {

// A region's width in steps is `region_side`, which is 2 to this power.
inline constexpr int32_t region_shift = chunk_shift + tile_shift;
inline constexpr int32_t region_side = 1 << region_shift;

// A region and the eight around it are numbered row by row, so that 4 is the region itself.
inline constexpr size_t regions_around = 9;
inline constexpr size_t own_side = 4;

// In space, the nine below and then the nine above follow.
inline constexpr size_t cells_around = 27;

// The side that a neighbour sees this region on.
constexpr size_t opposite(size_t side) {
  return side < regions_around ? regions_around - 1 - side : cells_around + regions_around - 1 - side;
}

// Names a region. The flat world is place `none`, at level 0 and z 0. Space is the same, at any z.
struct RegionKey {
  Id place = Id::none;
  int32_t level = 0;
  int32_t z = 0;
  int32_t y = 0;
  int32_t x = 0;

  constexpr auto operator<=>(const RegionKey&) const = default;

  // The neighbour on that side.
  constexpr RegionKey beside(size_t side) const {
    const auto layer = static_cast<int32_t>(side / regions_around);
    return {place, level, layer == 0 ? z : z + 2 * layer - 3, y + static_cast<int32_t>(side / 3 % 3) - 1,
            x + static_cast<int32_t>(side % 3) - 1};
  }
  // Which side the other is on, or `regions_around` if it is not next to this one.
  constexpr size_t side_of(const RegionKey& other) const {
    const auto column = static_cast<uint32_t>(other.x - x + 1);
    const auto row = static_cast<uint32_t>(other.y - y + 1);
    const bool same_grid = place == other.place && level == other.level && z == other.z;
    return same_grid && column < 3 && row < 3 ? row * 3 + column : regions_around;
  }
  // Whether it is a container's contents, and not a part of the map.
  constexpr bool is_hold() const { return place != Id::none; }
  // Whether a point of the flat world is in it.
  constexpr bool contains(Point at) const { return at.x >> region_shift == x && at.y >> region_shift == y; }
  // Its least point, and its middle.
  constexpr Point corner() const { return {x * region_side, y * region_side}; }
  constexpr Point centre() const { return corner() + Point{region_side / 2, region_side / 2}; }
  // The chunk of terrain that covers the same tiles.
  constexpr ChunkKey chunk() const { return {x, y}; }
};

// The region that a point of the flat world is in.
constexpr RegionKey region_of(Point at) { return {.y = at.y >> region_shift, .x = at.x >> region_shift}; }
// What an entity holds is one region, named by it. So it all goes along with its holder, and no viewer knows it.
constexpr RegionKey hold_of(Id holder) { return {holder, 0, 0, held_at.y >> region_shift, held_at.x >> region_shift}; }

// A region that holds entities. `Survey::each_in` lists them.
struct Region {
  RegionKey key;
};

struct RegionKeyHash {
  size_t operator()(const RegionKey& key) const {
    return ChunkKeyHash{}(key.chunk()) +
           static_cast<size_t>(raw(key.place) + static_cast<uint64_t>(key.z) * 1021 + static_cast<uint64_t>(key.level));
  }
};

}  // namespace myriad
