#include "base/paths.h"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "base/text.h"

namespace myriad {
namespace {

// Empty unless it is set to an absolute path, which is what the XDG specification asks.
std::filesystem::path folder_in_variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr && *value == '/' ? value : "";
}

std::filesystem::path home_of(const std::string& user) {
  if (std::filesystem::path home = folder_in_variable("HOME"); user.empty() && !home.empty()) return home;
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> strings{};
  if (user.empty()) {
    getpwuid_r(getuid(), &entry, strings.data(), strings.size(), &found);
  } else {
    getpwnam_r(user.c_str(), &entry, strings.data(), strings.size(), &found);
  }
  if (found != nullptr) return found->pw_dir;
  throw Refusal(user.empty()
                    ? "there is no home folder: HOME is not set"
                    : fmt::format("there is no user {}; write ./~ for a name that starts with ~", excerpt(user)));
}

}  // namespace

std::filesystem::path typed_path(std::string_view text) {
  if (!text.starts_with('~')) return text;
  const size_t slash = std::min(text.find('/'), text.size());
  return home_of(std::string(text.substr(1, slash - 1))).concat(text.substr(slash));
}

std::filesystem::path user_data_folder() {
  const std::filesystem::path chosen = folder_in_variable("XDG_DATA_HOME");
  return chosen.empty() ? typed_path("~/.local/share") : chosen;
}

}  // namespace myriad
