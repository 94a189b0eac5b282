// The games that the programs are built with.
#pragma once

#include <vector>

#ifdef MYRIAD_OWN_GAME
#include "myriad/game.h"
#else
#include "drift/drift.h"
#include "frontier/frontier.h"
#endif

namespace myriad {

#ifdef MYRIAD_OWN_GAME
inline std::vector<const Game*> all_games() { return {&own_game()}; }
#else
inline std::vector<const Game*> all_games() { return {&frontier::game(), &drift::game()}; }
#endif

}  // namespace myriad
