#include "cli/play_command.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "cli/play/text_game.h"
#include "import/files.h"
#include "import/text.h"
#include "schema/inspect.h"

namespace myriad::cli {
namespace {

struct PlayFlags {
  TextGameOptions game = {.url = "ws://127.0.0.1:8080/ws"};
  std::string token_file;
};

void keep_token_in(const std::string& file, const std::string& token) {
  const int descriptor = ::open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  const bool written = descriptor >= 0 && ::write(descriptor, token.data(), token.size()) == std::ssize(token);
  const std::string cause = std::generic_category().message(errno);
  if (descriptor >= 0) ::close(descriptor);
  if (!written) throw Refusal(fmt::format("--token-file: cannot write {}: {}", file, cause));
}

// Anything else is refused, since it would be sent to the server and then overwritten.
std::string token_kept_in(const std::string& file) {
  std::error_code ignored;
  if (file.empty() || !std::filesystem::exists(file, ignored)) return "";
  std::string token(trimmed(read_file(file, 4096)));
  if (token.size() > 128 || token.find_first_not_of("0123456789abcdef") != std::string::npos)
    throw Refusal(fmt::format("--token-file: {} holds something other than a token", file));
  return token;
}

int run_play(PlayFlags& flags, const Games& games) {
  protocol::Login& login = flags.game.login;
  if (login.create && login.name.empty()) throw Refusal("--create: it needs --name");
  const std::string token = token_kept_in(flags.token_file);
  Keyboard keyboard;
  if (login.name.empty()) {
    login.token = token;
  } else {
    login.password = keyboard.ask_secret("Password: ");
  }
  if (const auto fault = first_fault(type_of<protocol::Login>(), &login)) throw Refusal("cannot log in: " + *fault);
  flags.game.keep_token = [&](const std::string& given) {
    if (!flags.token_file.empty()) keep_token_in(flags.token_file, given);
  };
  return play_by_text(games, flags.game, keyboard) ? 0 : exit_failed_check;
}

}  // namespace

Command play_command(const Games& games) {
  auto flags = std::make_shared<PlayFlags>();
  protocol::Login& login = flags->game.login;
  return {.name = "play",
          .help = "Play in plain lines of text, which suit a screen reader or a script",
          .flags = {{.name = "--url", .help = "ws://127.0.0.1:8080/ws by default", .value = &flags->game.url},
                    {.name = "--name",
                     .help = "Log in to this account; the password is asked for. A guest by default",
                     .value = &login.name},
                    {.name = "--create", .help = "Make the account, if the name is free", .value = &login.create},
                    {.name = "--token-file",
                     .help = "Keep the login here, and come back by it",
                     .value = &flags->token_file,
                     .is_path = true},
                    {.name = "--invite", .help = "For a server where sign-up is by invitation", .value = &login.invite},
                    {.name = "--lobby", .help = "Stay out of the world", .value = &login.lobby},
                    {.name = "--room", .help = "Join the room that has this code", .value = &login.room},
                    {.name = "--authority",
                     .help = "PEM certificates to trust for wss://",
                     .value = &flags->game.authority_file,
                     .is_path = true}},
          .run = [flags, games] { return run_play(*flags, games); }};
}

}  // namespace myriad::cli
