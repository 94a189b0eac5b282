#include "cli/commands.h"

#include "cli/bench_command.h"

namespace myriad::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.push_back(bench_command());
  return commands;
}

}  // namespace myriad::cli
