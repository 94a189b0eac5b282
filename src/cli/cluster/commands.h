// The commands that run a world on several processes.
#pragma once

#include "cli/world_flags.h"

namespace myriad::cli {

// Where a local cluster keeps its world, inside its data directory.
inline constexpr std::string_view nats_folder_name = "nats";

Command cluster_command(const Games& games);
Command coordinator_command(const Games& games);
Command worker_command(const Games& games);
Command gateway_command(const Games& games);
Command convert_command(const Games& games);
Command journal_command(const Games& games);

}  // namespace myriad::cli
