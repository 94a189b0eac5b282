// What a survey can tell of the tree of places.
#include "sim/query/region_lookup.h"

namespace myriad {

Id Survey::holder_of(Id id) const {
  const RegionState* home = home_of(id);
  return home != nullptr ? home->key.place : Id::none;
}

Found Survey::outermost(Id id) const {
  Found found = find(id);
  for (size_t depth = 0; found.head != nullptr && found.head->held(); ++depth)
    found = depth > deepest_place ? Found{} : find(holder_of(found.head->id));
  return found;
}

std::vector<Found> Survey::contents(Id holder) const {
  std::vector<Found> held;
  if (const RegionState* hold = holder == Id::none ? nullptr : region(hold_of(holder)))
    each_in(*hold, [&](Found found) { held.push_back(found); });
  return held;
}

Stowage Survey::stowage(Found found) const {
  const auto ask = world().game().kinds[found.kind].stowage;
  return ask != nullptr ? ask(state_of(*found.head), world().charter().settings.data()) : Stowage{};
}

uint32_t Survey::bulk_of(std::span<const Found> entities) const {
  uint32_t bulk = 0;
  for (const Found found : entities) bulk += std::max<uint32_t>(stowage(found).bulk, 1);
  return bulk;
}

bool Survey::is_open_to(Player player, Id holder) const {
  for (size_t depth = 0; depth <= deepest_place; ++depth, holder = holder_of(holder)) {
    const Head* head = find(holder).head;
    if (head == nullptr) break;
    if (head->owner != 0) return head->owner == player;
  }
  return false;
}

std::vector<Found> Survey::held_by(Player player) const {
  std::vector<Found> held;
  for (const RegionState* hold : regions_held_by(player)) {
    if (!hold->key.is_hold()) continue;
    each_in(*hold, [&](Found found) {
      if (found.head->owner == player) held.push_back(found);
    });
  }
  for (size_t next = 0; next < held.size() && player != 0; ++next) {
    for (const Found inner : contents(held[next].head->id)) {
      if (inner.head->owner == 0) held.push_back(inner);
    }
  }
  return held;
}

const Atlas& Survey::atlas() const { return world().atlas(); }

std::vector<const RegionState*> Survey::regions_of(const Chart& chart) const {
  const TileRect lot = chunks_around(chart);
  std::vector<const RegionState*> found;
  for (int32_t y = lot.y; y < lot.y + lot.height; ++y) {
    for (int32_t x = lot.x; x < lot.x + lot.width; ++x) {
      if (const RegionState* part = region({.y = y, .x = x})) found.push_back(part);
    }
  }
  return found;
}

std::vector<Found> Survey::on_map(const Chart& chart) const {
  std::vector<Found> standing;
  for (const RegionState* part : regions_of(chart)) each_in(*part, [&](Found found) { standing.push_back(found); });
  return standing;
}

}  // namespace myriad
