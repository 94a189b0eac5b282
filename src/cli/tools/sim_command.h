// `myriad sim`.
#pragma once

#include "cli/world_flags.h"

namespace myriad::cli {

Command sim_command(const Games& games);

}  // namespace myriad::cli
