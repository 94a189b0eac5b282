#include "author/project.h"

#include <fmt/core.h>

#include <sstream>
#include <utility>

#include "base/files.h"
#include "base/process.h"
#include "base/refusal.h"

namespace myriad::author {
namespace {

constexpr size_t most_list_bytes = size_t{1} << 20U;

// Ninja's progress and its command lines bury what the compiler said.
std::string without_build_noise(const std::string& printed) {
  std::istringstream lines(printed);
  std::string kept;
  bool command_follows = false;
  for (std::string line; std::getline(lines, line);) {
    const bool is_command = std::exchange(command_follows, line.starts_with("FAILED: "));
    if (!is_command && !command_follows && !line.starts_with('[') && !line.starts_with("ninja: build stopped"))
      kept += line + '\n';
  }
  return kept;
}

}  // namespace

bool Project::is_here() {
  std::error_code ignored;
  return std::filesystem::is_regular_file("CMakeLists.txt", ignored) &&
         read_file("CMakeLists.txt", most_list_bytes).find("myriad_add_game(") != std::string::npos;
}

Project::Project() : root_(std::filesystem::current_path()) {
  if (!is_here()) {
    throw Refusal(fmt::format("{} has no CMakeLists.txt that calls myriad_add_game; `myriad new DIR` starts a game",
                              root_.string()));
  }
}

std::optional<std::string> Project::try_to_build(Cache cache) {
  if (!exists(build_folder() / "build.ninja")) {
    if (auto complaint = complaint_of({"cmake", "-S", root_, "-B", build_folder(), "-G", "Ninja"})) return complaint;
  }
  std::vector<std::string> words = {"cmake", "--build", build_folder()};
  if (cache == Cache::renew) words.insert(words.begin(), {"cmake", "-E", "env", "CCACHE_RECACHE=1"});
  if (const auto complaint = complaint_of(words)) return without_build_noise(*complaint);
  std::istringstream facts(read_file(build_folder() / "game.txt", most_list_bytes));
  std::string balance;
  std::getline(std::getline(facts, name_), balance);
  balance_ = balance;
  return std::nullopt;
}

void Project::build() {
  if (const auto complaint = try_to_build()) throw Refusal("the build failed:\n" + *complaint);
}

std::function<int()> refusing_file_errors(std::function<int()> command) {
  return [command = std::move(command)] {
    try {
      return command();
    } catch (const std::filesystem::filesystem_error& error) {
      throw Refusal(fmt::format("{}: {}", error.path1().string(), error.code().message()));
    }
  };
}

}  // namespace myriad::author
