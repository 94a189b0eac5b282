// `myriad admin`.
#pragma once

#include "cli/command.h"

namespace myriad::cli {

Command admin_command();

}  // namespace myriad::cli
