#include "cli/play/saved_logins.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/encoding.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/play/terminal.h"
#include "server/accounts/secrets.h"
#include "store/data_directory.h"

namespace myriad::cli {
namespace {

constexpr std::string_view logins_heading = "myriad logins 1";
constexpr size_t most_logins_bytes = size_t{1} << 20U;
constexpr size_t longest_token = 128;

// The whole address counts, so that a token from a wss:// server is never sent to its ws://.
std::string logins_file_name(const std::string& url) {
  std::string readable = url.substr(0, 80);
  std::ranges::replace_if(
      readable, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.'; }, '_');
  return fmt::format("{}-{}", readable, digest_of(url).substr(0, 24));
}

}  // namespace

bool looks_like_a_token(std::string_view text) {
  return text.size() <= longest_token && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

SavedLogins::SavedLogins(const std::string& url)
    : file_(user_data_folder() / "myriad" / "saved-logins" / logins_file_name(url)) {}

std::vector<SavedLogin> SavedLogins::read() const {
  if (std::error_code ignored; !exists(file_, ignored)) return {};
  const std::string text = plain_text(read_file(file_, most_logins_bytes));
  Lines lines(text, file_.native());
  if (const auto heading = lines.next(); heading && heading != logins_heading)
    throw lines.refusal(fmt::format("found {}, but this build reads \"{}\"", excerpt(*heading), logins_heading));
  std::vector<SavedLogin> logins;
  while (const auto line = lines.next()) {
    const std::vector<std::string_view> words = words_of(*line, 3);
    if (words.size() < 3 || !looks_like_a_token(words[0]) || (words[1] != "guest" && words[1] != "account"))
      throw lines.refusal("expected a token, then guest or account, then a name");
    logins.push_back({std::string(words[0]), words[1] == "guest", {words[2].begin(), line->end()}});
  }
  return logins;
}

void SavedLogins::put_first(const SavedLogin& login) const { rewrite(login.token, {login}); }

void SavedLogins::remove(const std::string& token) const { rewrite(token, {}); }

void SavedLogins::rewrite(const std::string& dropped_token, std::vector<SavedLogin> first) const {
  make_private_folder(file_.parent_path());
  FileLock lock(file_.parent_path());
  // Many may start at once, and each holds it for one write.
  for (int tries = 1; !lock.take_soon(); ++tries) {
    if (tries == 60) throw Refusal(file_.parent_path().string() + ": another program keeps it locked");
  }
  std::vector<SavedLogin> logins = std::move(first);
  for (SavedLogin& login : read()) {
    // A password brings an account back, so its latest token is enough. A guest has nothing else.
    const bool replaced =
        !login.guest && !logins.empty() && logins.front().token == dropped_token && logins.front().name == login.name;
    if (login.token != dropped_token && !replaced && logins.size() < most) logins.push_back(std::move(login));
  }
  std::string text = fmt::format("{}\n", logins_heading);
  for (const SavedLogin& login : logins)
    text += fmt::format("{} {} {}\n", login.token, login.guest ? "guest" : "account", sanitised(login.name));
  write_file(file_, text);
  std::error_code ignored;  // The folder is private already.
  permissions(file_, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write, ignored);
}

}  // namespace myriad::cli
