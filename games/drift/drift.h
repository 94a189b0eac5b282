// Drift: trade and war in a solar system at true scale.
#pragma once

#include "myriad/game.h"

namespace drift {

const myriad::Game& game();

}  // namespace drift
