// `myriad trace`: why an entity died, or what order it is under, from a recording.
#pragma once

#include "cli/world_flags.h"

namespace myriad::cli {

Command trace_command(const Games& games);

}  // namespace myriad::cli
