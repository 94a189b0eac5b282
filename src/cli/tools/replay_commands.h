// `myriad replay`, `myriad record` and `myriad desync`.
#pragma once

#include "cli/world_flags.h"

namespace myriad::cli {

Command replay_command(const Games& games);
Command record_command(const Games& games);
Command desync_command(const Games& games);

}  // namespace myriad::cli
