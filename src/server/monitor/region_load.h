// What the monitor's map shows of each region.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/simulation.h"

namespace myriad {

struct RegionLoad {
  RegionKey key;
  uint32_t entities = 0;
  uint32_t load = 0;    // The entities that are awake, whose rules run on every tick.
  uint32_t worker = 0;  // Which one steps it.
  Player player = 0;    // Who has most entities in it.
};

// Of the regions that this world steps and that hold anything, leaving out what entities carry.
std::vector<RegionLoad> region_loads(const Simulation& world);

}  // namespace myriad
