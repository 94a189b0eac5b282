// The games that the programs are built with.
#pragma once

#include <vector>

#include "frontier/frontier.h"

namespace myriad {

inline std::vector<const Game*> all_games() { return {&frontier::game()}; }

}  // namespace myriad
