#include <algorithm>
#include <cerrno>
#include <iterator>

#include "author/commands.h"
#include "cli/commands.h"
#include "games.h"

int main(int argc, char** argv) {
  using namespace myriad;
  std::vector<cli::Command> commands = cli::all_commands(all_games());
  std::ranges::move(author::all_commands(all_games()), std::back_inserter(commands));
  return cli::dispatch(program_invocation_short_name, commands, argc, argv);
}
