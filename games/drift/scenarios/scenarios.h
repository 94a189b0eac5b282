// Drift's worlds: `system`, to live in, and `swarm`, the workload.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "myriad/game.h"

namespace drift {

inline constexpr std::array<std::string_view, 2> scenario_names = {"system", "swarm"};

std::optional<myriad::Error> create_scenario(const myriad::WorldOptions& options, myriad::Genesis& genesis);
void play_scenario(myriad::Script& script);

}  // namespace drift
