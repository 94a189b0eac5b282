#include "cli/commands.h"

namespace myriad::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  return commands;
}

}  // namespace myriad::cli
