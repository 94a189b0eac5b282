// `myriad admin`.
#pragma once

#include <string_view>

#include "cli/world_flags.h"
#include "myriad/fixed/point.h"

namespace myriad::cli {

Command admin_command(const Games& games);

// The centre of the tile that `--at` gives as X,Y. Throws a Refusal.
Point tile_named(std::string_view text);

}  // namespace myriad::cli
