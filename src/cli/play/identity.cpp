#include "cli/play/identity.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>
#include <utility>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/play/wording.h"
#include "server/accounts/names.h"
#include "server/accounts/unicode.h"

namespace myriad::cli {
namespace {

// Each counts against the server's limit on logins.
constexpr size_t most_logins_tried = 16;

void keep_token_in(const std::string& file, const std::string& token) {
  const int descriptor = ::open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  const bool written = descriptor >= 0 && ::fchmod(descriptor, 0600) == 0 &&
                       ::write(descriptor, token.data(), token.size()) == std::ssize(token);
  const std::string cause = std::generic_category().message(errno);
  if (descriptor >= 0) ::close(descriptor);
  if (!written) throw Refusal(fmt::format("--token-file: cannot write {}: {}", file, cause));
}

// Before the login, which may make a guest whose only key is that token.
void expect_writable(const std::string& file) {
  const std::filesystem::path target = is_there(file) ? file : std::filesystem::absolute(file).parent_path().string();
  if (::access(target.c_str(), W_OK) != 0)
    throw Refusal(fmt::format("--token-file: cannot write {}: {}", file, std::generic_category().message(errno)));
}

// Anything else is refused, since it would be sent to the server and then overwritten.
std::string token_kept_in(const std::string& file) {
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return "";
  std::string token(trimmed(plain_text(read_file(file, 4096))));
  if (!looks_like_a_token(token))
    throw Refusal(fmt::format("--token-file: {} holds something other than a token", file));
  return token;
}

// All of them, unless a player is named.
std::deque<SavedLogin> logins_of(const std::string& player, const std::vector<SavedLogin>& saved) {
  std::deque<SavedLogin> chosen;
  Strings names;
  for (const SavedLogin& login : saved) {
    names.push_back(login.name);
    if (chosen.size() < most_logins_tried && (player.empty() || name_key(player) == name_key(login.name)))
      chosen.push_back(login);
  }
  if (!chosen.empty() || player.empty()) return chosen;
  throw Refusal(sanitised(fmt::format("--player: {} is not among those saved for this server: {}", player,
                                      names.empty() ? "there are none" : joined(names, most_logins_tried))));
}

}  // namespace

Identity::Identity(const IdentityFlags& flags, const std::string& url, Keyboard& keyboard)
    : login_(flags.login), token_file_(flags.token_file), player_was_chosen_(!flags.player.empty()) {
  const bool by_password = !login_.name.empty();
  if (login_.create && !by_password) throw Refusal("--create: it needs --name");
  if (flags.new_guest && (by_password || player_was_chosen_ || !token_file_.empty()))
    throw Refusal("--new-guest cannot go with --name, --player or --token-file");
  if (player_was_chosen_ && (by_password || !token_file_.empty()))
    throw Refusal("--player cannot go with --name or --token-file");
  if (by_password) {
    login_.password = keyboard.ask_secret("Password: ");
    if (login_.password.empty()) throw Refusal("--name: no password was given; in a script it is the first line");
    if (keyboard.raw_line() != login_.password) raw_password_ = keyboard.raw_line();
  }
  if (!token_file_.empty()) {
    current_.token = token_kept_in(token_file_);
    if (by_password || current_.token.empty()) expect_writable(token_file_);
    if (!by_password) login_.token = current_.token;
    return;
  }
  // Read in any case, so that a damaged file is refused before there is a new player to lose.
  const std::vector<SavedLogin> saved = saved_.emplace(url).read();
  if (!by_password && !flags.new_guest) candidates_ = logins_of(flags.player, saved);
  if (!candidates_.empty()) login_.token = candidates_.front().token;
}

std::optional<std::string> Identity::on_reply(const protocol::Refused& refused) {
  if (refused.expired) return try_next_token(refused.reason);
  if (refused.retry) return refused.reason;
  if (raw_password_.empty()) {
    const bool padded = trimmed(login_.password) != login_.password;
    return first_refusal_.value_or(refused.reason) + (padded ? " (spaces around the password count)" : "");
  }
  // An earlier release may have made the account from this script, byte-order mark and all.
  first_refusal_ = refused.reason;
  login_.password = std::exchange(raw_password_, {});
  login_.create = false;
  return std::nullopt;
}

std::optional<std::string> Identity::try_next_token(const std::string& reason) {
  if (candidates_.empty()) return reason;
  const SavedLogin unknown = std::move(candidates_.front());
  candidates_.pop_front();
  if (!unknown.guest) {
    return fmt::format("the saved login of {0} has ended, or is of another world; give --name \"{0}\", or --new-guest",
                       unknown.name);
  }
  if (candidates_.empty() && player_was_chosen_) return reason;
  print_line(fmt::format("This server does not know {}, whom you played before.", unknown.name));
  login_.token = candidates_.empty() ? "" : candidates_.front().token;
  return std::nullopt;
}

void Identity::on_reply(const protocol::Welcome& welcome) {
  if (!looks_like_a_token(welcome.token) || welcome.token.empty())
    throw Refusal("the server's welcome has no proper token");
  if (!token_file_.empty() && welcome.token != current_.token) keep_token_in(token_file_, welcome.token);
  const bool guest = welcome.name.empty();
  current_ = {welcome.token, guest, guest ? fmt::format("{} {}", guest_title, raw(welcome.player)) : welcome.name};
  candidates_.clear();
  login_.password.clear();
  raw_password_.clear();
  first_refusal_.reset();
  save();
}

void Identity::on_reply(const protocol::Registered& registered) {
  current_ = {current_.token, false, registered.name};
  save();
}

void Identity::log_out() {
  if (saved_) saved_->remove(current_.token);
}

void Identity::save() {
  try {
    if (saved_) saved_->put_first(current_);
  } catch (const Refusal& refusal) {
    // To stop here would lose a new guest at once; this way they can still register.
    print_line(fmt::format("This player will not be remembered: {}.", refusal.what()));
    saved_.reset();
  }
}

}  // namespace myriad::cli
