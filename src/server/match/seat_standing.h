// What a room needs to know of a seat from its match's world.
#pragma once

#include <vector>

#include "myriad/game.h"

namespace myriad {

struct SeatStanding {
  bool playing = true;
  std::vector<Player> sharing_sight = {};
};

}  // namespace myriad
