// `myriad export` and `myriad import`: an entity and all that it holds, from one saved world to another.
#pragma once

#include "cli/world_flags.h"

namespace myriad::cli {

Command export_command(const Games& games);
Command import_command(const Games& games);

}  // namespace myriad::cli
