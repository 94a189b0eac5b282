// What no balance file can change.
#pragma once

#include <cstdint>

#include "myriad/rules.h"

namespace frontier {

using namespace myriad;  // NOLINT(google-build-using-namespace): the engine's words are the game's words.

inline constexpr int32_t ticks_per_second = 10;
inline constexpr int32_t reach = tiles(7);
inline constexpr int32_t reach_thousandths = reach * 1000 / steps_per_tile;
inline constexpr int32_t longest_step = steps_per_tile * 3 / 4;
inline constexpr int32_t sight = tiles(9);
inline constexpr uint32_t far_delay = 2;
// A unit still sees this far round where it stood when it sent a far message, by the time that the message lands.
inline constexpr int32_t reported_sight = sight - static_cast<int32_t>(far_delay + 1) * longest_step;
inline constexpr int32_t most_level = 10;
inline constexpr size_t most_allies = 7;
inline constexpr uint32_t most_raiders = 20;
inline constexpr Player most_match_players = 8;

using Players = Bounded<Player, most_allies>;

}  // namespace frontier
