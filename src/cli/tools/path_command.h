// `myriad path`: answers a Moving AI scenario file.
#pragma once

#include "cli/command.h"

namespace myriad::cli {

Command path_command();

}  // namespace myriad::cli
