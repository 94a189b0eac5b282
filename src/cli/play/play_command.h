// `myriad play`.
#pragma once

#include "cli/world_flags.h"

namespace myriad::cli {

Command play_command(const Games& games);

}  // namespace myriad::cli
