// Where entities are, for the arbiter. Unlike a survey's own lookups, these also find one that died on the last tick.
#pragma once

#include "sim/query/region_lookup.h"

namespace myriad {

struct Placement {
  Found found;
  Id holder = Id::none;
};

inline Placement placement_of(const Survey& survey, Id id) {
  const RegionState* home = home_of(survey, id);
  const auto slot = home != nullptr ? home->slot_of(id) : std::nullopt;
  return slot ? Placement{{&home->row(*slot), slot->kind}, home->key.place} : Placement{};
}

// The entity itself, if it is not held.
inline const Head* outermost_holder(const Survey& survey, Id id) {
  Placement outer = placement_of(survey, id);
  for (size_t depth = 0; outer.holder != Id::none; ++depth) {
    if (depth > deepest_place) return nullptr;
    outer = placement_of(survey, outer.holder);
  }
  return outer.found.head;
}

}  // namespace myriad
