#include "cli/play/play_command.h"

#include "base/refusal.h"
#include "cli/play/text_game.h"
#include "schema/inspect.h"

namespace myriad::cli {
namespace {

struct PlayFlags {
  TextGameOptions game = {.url = "ws://127.0.0.1:8080/ws"};
  IdentityFlags identity;
};

int run_play(const PlayFlags& flags, const Games& games) {
  Keyboard keyboard;
  Identity identity(flags.identity, flags.game.url, keyboard);
  if (const auto fault = first_fault(type_of<protocol::Login>(), &identity.login()))
    throw Refusal("cannot log in: " + *fault);
  return play_by_text(games, flags.game, identity, keyboard) ? 0 : exit_failed_check;
}

}  // namespace

Command play_command(const Games& games) {
  auto flags = std::make_shared<PlayFlags>();
  protocol::Login& login = flags->identity.login;
  return {.name = "play",
          .help = "Play in plain lines of text, which suit a screen reader or a script",
          .flags = {{.name = "--url", .help = "ws://127.0.0.1:8080/ws by default", .value = &flags->game.url},
                    {.name = "--name",
                     .help = "Log in to this account; the password is asked for. By default, your last player here",
                     .value = &login.name},
                    {.name = "--create", .help = "Make the account, if the name is free", .value = &login.create},
                    {.name = "--new-guest",
                     .help = "Play as a new guest; earlier players stay saved",
                     .value = &flags->identity.new_guest},
                    {.name = "--player",
                     .help = "Come back as this saved player, such as \"Guest 4\"",
                     .value = &flags->identity.player},
                    {.name = "--token-file",
                     .help = "Keep the login here instead, and come back by it",
                     .value = &flags->identity.token_file,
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
