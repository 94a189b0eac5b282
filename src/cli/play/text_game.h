// A game by text, from the login until the input ends. If the connection is cut, it comes back by itself.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/play/terminal.h"
#include "protocol/messages.h"

namespace myriad::cli {

struct TextGameOptions {
  std::string url;
  std::string authority_file;
  protocol::Login login;
  std::function<void(const std::string& token)> keep_token;
};

// False if it ended in any way that the player did not ask for. Throws a Refusal if it cannot log in.
bool play_by_text(const std::vector<const Game*>& games, const TextGameOptions& options, Keyboard& keyboard);

}  // namespace myriad::cli
