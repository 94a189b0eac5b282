// Makes a new world, as its game lays it out.
#pragma once

#include <memory>

#include "sim/simulation.h"

namespace myriad {

// An empty scenario means the game's first.
Result<std::unique_ptr<Simulation>> create_world(const Game& game, const WorldOptions& options);

}  // namespace myriad
