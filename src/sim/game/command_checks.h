// Runs the game's functions that turn a player's command, login or presence into inputs.
#pragma once

#include <string>
#include <vector>

#include "sim/query/region_lookup.h"

namespace myriad {

// As an incident. Returns the fault in words.
std::string report_unregistered_command(const Simulation& world, const Type& type);

Result<std::vector<Input>> check_command(const Survey& survey, Player player, const Value& command);
Result<std::vector<Input>> welcome_player(const Survey& survey, Player player, std::string_view ticket = {});
std::vector<Input> attend_player(const Survey& survey, Player player);
// A part whose type was never added is left out, which is an incident.
std::vector<Value> briefing_for(const Survey& survey, Player player);

}  // namespace myriad
