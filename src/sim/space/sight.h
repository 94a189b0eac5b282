// What a player may see in space. Size counts: a body shows from a fixed multiple of its radius.
#pragma once

#include <vector>

#include "sim/query/region_lookup.h"

namespace myriad {

// At 1080 lines and 60 degrees, a body that far away is about half a pixel across.
inline constexpr int64_t radii_of_sight = 4096;
inline constexpr int64_t farthest_sight = kilometres(500);
// How far a camera may be from the body that it follows.
inline constexpr int64_t camera_leash = kilometres(20);
// What a `look` covers, around each of a player's bodies.
inline constexpr int64_t sensor_range = kilometres(16);

constexpr int64_t seen_within(int64_t radius) { return std::min(radius * radii_of_sight, farthest_sight); }

// Whether a camera on one of the player's bodies could show it.
bool sees_body(const Survey& survey, Player player, Found found);
// The player's own bodies, and those in sight and within sensor range of one.
std::vector<Found> bodies_seen_by(const Survey& survey, Player player);

}  // namespace myriad
