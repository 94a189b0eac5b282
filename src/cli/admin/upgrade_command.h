// `myriad upgrade`: brings a kept world under this build's rules.
#pragma once

#include "cli/world_flags.h"

namespace myriad::cli {

Command upgrade_command(const Games& games);

}  // namespace myriad::cli
