// `myriad backup`: copies, checks, reads and restores a kept world.
#pragma once

#include "cli/world_flags.h"
#include "store/journal/entry.h"

namespace myriad::cli {

Command backup_command(const Games& games);

// As one line of JSON, unless it has no inputs.
void print_entry(const JournalEntry& entry);

}  // namespace myriad::cli
