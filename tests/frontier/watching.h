// Runs a field while checking, on every tick, what must always hold of its units.
#pragma once

#include <algorithm>
#include <span>

#include "support/frontier_worlds.h"

namespace myriad::testing {

inline bool stands_on_open_ground(const Terrain& terrain, Point at, int32_t size) {
  const int32_t half = footprint_half(size);
  for (int32_t y = tile_of(at.y - half); y <= tile_of(at.y + half); ++y) {
    for (int32_t x = tile_of(at.x - half); x <= tile_of(at.x + half); ++x) {
      if (terrain.blocked(x, y)) return false;
    }
  }
  return true;
}

// The ticks until every unit is asleep with no order, or `limit` + 1 if they never are.
inline int ticks_to_rest(Field& field, std::span<const Id> units, int limit) {
  field.step(frontier::far_delay + 1);
  for (int tick = frontier::far_delay + 1; tick <= limit; ++tick, field.step()) {
    bool resting = true;
    for (const Id id : units) {
      const auto* unit = field.find(id);
      if (unit == nullptr) continue;
      resting &= unit->idle && unit->state.order == frontier::Order::none && !unit->state.more_orders;
      if (stands_on_open_ground(field.world.terrain(), unit->at, field.settings.types[unit->state.type].size)) continue;
      ADD_FAILURE() << "a unit is on a blocked tile at " << tile_of(unit->at.x) << "," << tile_of(unit->at.y);
      return limit + 1;
    }
    if (resting && field.world.globals().far_messages.empty()) return tick;
  }
  return limit + 1;
}

inline int32_t farthest_from(const Field& field, std::span<const Id> units, Point goal) {
  int32_t farthest = 0;
  for (const Id id : units) farthest = std::max(farthest, distance(field.at(id), goal));
  return farthest;
}

inline int32_t closest_pair(const Field& field, std::span<const Id> units) {
  int32_t closest = INT32_MAX;
  for (const Id a : units) {
    for (const Id b : units) closest = a < b ? std::min(closest, distance(field.at(a), field.at(b))) : closest;
  }
  return closest;
}

inline Terrain plain(int32_t side = 128) { return Terrain({side, side}); }

inline Terrain walled(std::initializer_list<TileRect> walls, int32_t side = 128) {
  Terrain terrain = plain(side);
  for (const TileRect wall : walls) terrain.set_built(wall, true);
  return terrain;
}

}  // namespace myriad::testing
