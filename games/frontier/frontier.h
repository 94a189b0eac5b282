// Frontier: a real-time strategy game on one persistent map.
#pragma once

#include "myriad/game.h"

namespace frontier {

const myriad::Game& game();

}  // namespace frontier
