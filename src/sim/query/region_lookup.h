// Finds regions, with their storage, in whichever of a survey's partitions holds them.
#pragma once

#include <vector>

#include "myriad/sim/survey.h"
#include "sim/simulation.h"

namespace myriad {

// Any partition, for what they all share.
inline const Simulation& simulation_of(const Survey& survey) { return *survey.parts().front(); }

// Null where there is none.
const RegionState* region_at(const Survey& survey, const RegionKey& key);
// The region that an entity is in, for a dead one too.
const RegionState* home_of(const Survey& survey, Id id);

// All in ascending order of key. The first two include containers' contents.
std::vector<const RegionState*> regions_in(const Survey& survey);
std::vector<const RegionState*> regions_held_by(const Survey& survey, Player player);
std::vector<const RegionState*> regions_touching(const Survey& survey, const Bounds& box);
std::vector<const RegionState*> regions_of(const Survey& survey, const Chart& chart);

}  // namespace myriad
