// Who `play` logs in as, and what it keeps in order to be that player next time.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "cli/play/saved_logins.h"
#include "cli/play/terminal.h"
#include "protocol/session/messages.h"

namespace myriad::cli {

struct IdentityFlags {
  protocol::Login login;
  std::string token_file;  // It takes the place of the saved logins.
  std::string player;
  bool new_guest = false;
};

class Identity {
 public:
  // Asks for the password, if there is a name. Throws a Refusal if the flags conflict, or a file cannot be read.
  Identity(const IdentityFlags& flags, const std::string& url, Keyboard& keyboard);

  const protocol::Login& login() const { return login_; }
  // Empty if there is another login to try, and otherwise the reason to give. Another player never takes the place
  // of one who has an account.
  std::optional<std::string> on_reply(const protocol::Refused& refused);
  void on_reply(const protocol::Welcome& welcome);
  void on_reply(const protocol::Registered& registered);
  void log_out();

 private:
  std::optional<std::string> try_next_token(const std::string& reason);
  void save();

  protocol::Login login_;
  std::string raw_password_;
  std::optional<std::string> first_refusal_;
  std::string token_file_;
  std::optional<SavedLogins> saved_;
  std::deque<SavedLogin> candidates_;  // The first is being tried.
  bool player_was_chosen_;
  SavedLogin current_;
};

}  // namespace myriad::cli
