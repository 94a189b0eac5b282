// Plays a world's computer players in this process.
#pragma once

#include <functional>
#include <vector>

#include "myriad/sim/script.h"
#include "sim/query/region_lookup.h"

namespace myriad {

// Everyone whom the script may play, in ascending order: the scenario's players, then those under a steward.
std::vector<Player> computer_players(const Survey& survey);
// The checked commands of those players, in order of player, leaving out those that someone has taken.
std::vector<Input> scripted_inputs(const Survey& survey, const std::function<bool(Player)>& taken = {});

}  // namespace myriad
