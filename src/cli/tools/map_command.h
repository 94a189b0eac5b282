// `map info` and `map render`.
#pragma once

#include "cli/command.h"

namespace myriad::cli {

Command map_command();

}  // namespace myriad::cli
