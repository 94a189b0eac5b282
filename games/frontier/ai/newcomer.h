// How a bot plays the persistent world: as a busy newcomer, from its own view and its briefings alone.
#pragma once

#include "frontier/rules/constants.h"
#include "myriad/game.h"

namespace frontier {

// Not a multiple of ten, so that a bot which is sent one packet a second still has its turn.
inline constexpr Tick ticks_between_newcomers_turns = 31;

inline bool is_newcomers_turn(Tick tick, Player player) { return (tick + player) % ticks_between_newcomers_turns == 0; }

// Gathers, builds, trains, and marches its army about. False if it has not been briefed.
bool play_newcomer(Script& script);

}  // namespace frontier
