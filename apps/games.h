// The games that the programs are built with.
#pragma once

#include <vector>

#include "drift/drift.h"
#include "frontier/frontier.h"

namespace myriad {

inline std::vector<const Game*> all_games() { return {&frontier::game(), &drift::game()}; }

}  // namespace myriad
