// `myriad bench NAME`, which hands over to the program myriad-bench so that this one links no peers.
#pragma once

#include "cli/command.h"

namespace myriad::cli {

Command bench_command();

}  // namespace myriad::cli
