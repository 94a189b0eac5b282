#include "cli/commands.h"
#include "games.h"

int main(int argc, char** argv) {
  return myriad::cli::dispatch("myriad", myriad::cli::all_commands(myriad::all_games()), argc, argv);
}
