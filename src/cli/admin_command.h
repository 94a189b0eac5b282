// `myriad admin`.
#pragma once

#include <string_view>

#include "cli/command.h"
#include "fixed/point.h"

namespace myriad::cli {

Command admin_command();

// The centre of the tile that `--at` gives as X,Y. Throws a Refusal.
Point tile_named(std::string_view text);

}  // namespace myriad::cli
