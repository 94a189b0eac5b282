// `myriad backup`: copies, checks, reads and restores a kept world.
#pragma once

#include "cli/world_flags.h"

namespace myriad::cli {

Command backup_command(const Games& games);

}  // namespace myriad::cli
