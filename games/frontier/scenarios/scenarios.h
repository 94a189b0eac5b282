// Frontier's worlds: how each is laid out, and what its scripted players do.
#pragma once

#include <optional>

#include "frontier/rules/settings.h"
#include "myriad/game.h"

namespace frontier {

inline constexpr uint32_t squad_size = 100;
inline constexpr uint32_t march_army_size = 1000;

// In `settled`, one army in fifty is on the move.
constexpr bool is_active_when_settled(Player player) { return player % 50 == 1; }

std::optional<Error> create_scenario(const WorldOptions& options, Genesis& genesis);
void play_scenario(Script& script);

}  // namespace frontier
