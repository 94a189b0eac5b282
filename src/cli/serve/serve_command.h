// `myriad serve`.
#pragma once

#include "cli/world_flags.h"

namespace myriad::cli {

Command serve_command(const Games& games);

}  // namespace myriad::cli
