// A game by text, from the login until the input ends. If the connection is cut, it comes back by itself.
#pragma once

#include <string>
#include <vector>

#include "cli/play/identity.h"
#include "cli/play/terminal.h"

namespace myriad::cli {

struct TextGameOptions {
  std::string url;
  std::string authority_file;
};

// False if it ended in any way that the player did not ask for. Throws a Refusal if it cannot log in.
bool play_by_text(const std::vector<const Game*>& games, const TextGameOptions& options, Identity& identity,
                  Keyboard& keyboard);

}  // namespace myriad::cli
