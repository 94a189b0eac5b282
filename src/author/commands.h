// The commands for a game's author.
#pragma once

#include "cli/world_flags.h"

namespace myriad::author {

cli::Command new_command();
cli::Command dev_command();
cli::Command check_rules_command(const cli::Games& games);
cli::Command package_command();

inline std::vector<cli::Command> all_commands(const cli::Games& games) {
  return {new_command(), dev_command(), check_rules_command(games), package_command()};
}

}  // namespace myriad::author
