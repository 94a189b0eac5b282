// `myriad schema`: a game's protocol as JSON, for generating types and writing clients.
#pragma once

#include "cli/command.h"
#include "cli/world_flags.h"

namespace myriad::cli {

Command schema_command(const Games& games);

}  // namespace myriad::cli
