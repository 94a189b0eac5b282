// Every command of the program.
#pragma once

#include <vector>

#include "cli/world_flags.h"

namespace myriad::cli {

std::vector<Command> all_commands(const Games& games);

}  // namespace myriad::cli
