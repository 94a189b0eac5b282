#include "cli/commands.h"

int main(int argc, char** argv) { return myriad::cli::dispatch("myriad", myriad::cli::all_commands(), argc, argv); }
