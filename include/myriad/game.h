// For the rest of a game: its table of parts, its new worlds, its commands and its scripted players.
#pragma once

#include "myriad/service.h"
#include "sim/game/avatar.h"
#include "sim/game/genesis.h"
#include "sim/game/referee.h"
#include "sim/game/script.h"

// The one function that a game made by `myriad new` defines. The engine gives it its name and its TOML file.
void define_game(myriad::Game& game);

namespace myriad {

// What `define_game` made of it.
const Game& own_game();

}  // namespace myriad
