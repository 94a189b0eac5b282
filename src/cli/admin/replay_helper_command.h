// What a later build runs in this one, to replay what ran under these rules.
#pragma once

#include "cli/world_flags.h"

namespace myriad::cli {

Command replay_helper_command(const Games& games);

}  // namespace myriad::cli
