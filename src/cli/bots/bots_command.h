// `myriad bots`.
#pragma once

#include "cli/world_flags.h"

namespace myriad::cli {

Command bots_command(const Games& games);

}  // namespace myriad::cli
