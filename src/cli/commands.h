// Every command of the program.
#pragma once

#include <vector>

#include "cli/command.h"

namespace myriad::cli {

std::vector<Command> all_commands();

}  // namespace myriad::cli
