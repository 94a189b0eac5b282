#include <fmt/core.h>

#include <map>

#include "author/commands.h"
#include "author/project.h"
#include "base/files.h"
#include "base/process.h"
#include "base/refusal.h"
#include "base/text.h"

namespace myriad::author {
namespace {

namespace fs = std::filesystem;

constexpr size_t longest_name = 32;
constexpr size_t most_template_bytes = size_t{1} << 20U;

struct NewFlags {
  std::string folder;
  std::string name;
  std::string from;
  std::string git;
  std::string tag = "main";
};

using Blanks = std::map<std::string, std::string>;

// lib/myriad of an installation. `./run new` makes one beside the build.
fs::path installed_home() {
  const fs::path above = this_program().parent_path().parent_path();
  for (const fs::path& home : {above, above / "installed/lib/myriad"}) {
    if (exists(home / "templates")) return home;
  }
  throw Refusal("this program has no templates beside it; use `./run new` in Myriad's folder, or an installed myriad");
}

std::string game_name(const NewFlags& flags, const fs::path& folder) {
  std::string name = flags.name.empty() ? lower_case(folder.filename().string()) : flags.name;
  if (flags.name.empty())
    std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '.'; }, '-');
  if (name.empty() || name.size() > longest_name || name.front() < 'a' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos || name == "monitor") {
    throw Refusal(fmt::format(
        "{} cannot name a game: use --name, with a small letter and then up to {} of those, digits, _ and -, and not "
        "\"monitor\"",
        excerpt(name), longest_name - 1));
  }
  return name;
}

std::string quoted_for_cmake(std::string_view what, const std::string& text) {
  if (text.starts_with('-') || text.find_first_of("\"$;\\\n\r") != std::string::npos)
    throw Refusal(fmt::format("{}: {} holds a character that CMake would not take as it is", what, excerpt(text)));
  return '"' + text + '"';
}

std::string way_to_engine(const NewFlags& flags, const fs::path& home) {
  if (!flags.git.empty()) {
    return fmt::format(
        "include(FetchContent)\nFetchContent_Declare(myriad GIT_REPOSITORY {} GIT_TAG {} UPDATE_DISCONNECTED ON)\n"
        "FetchContent_MakeAvailable(myriad)",
        quoted_for_cmake("--git", flags.git), quoted_for_cmake("--tag", flags.tag));
  }
  if (!exists(home / "sdk"))
    throw Refusal("the engine's libraries are not installed; install myriad-dev, or pass --git URL");
  return fmt::format("find_package(myriad REQUIRED HINTS {})",
                     quoted_for_cmake("the installation's folder", home.parent_path().parent_path()));
}

void fill_in(const fs::path& templates, const fs::path& folder, const Blanks& blanks) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(templates)) {
    if (!entry.is_regular_file()) continue;
    std::string text = read_file(entry, most_template_bytes);
    for (const auto& [blank, value] : blanks) {
      for (size_t at = 0; (at = text.find(blank, at)) != std::string::npos; at += value.size())
        text.replace(at, blank.size(), value);
    }
    fs::path made = folder / entry.path().lexically_relative(templates);
    if (made.extension() == ".in") made.replace_extension();
    create_directories(made.parent_path());
    write_file(made, text);
    permissions(made, entry.status().permissions() | fs::perms::owner_write);
  }
}

// A built-in game includes its hash and its balance as generated files. An author's game is given both.
void drop_generated_includes(const fs::path& file) {
  std::string text = read_file(file, most_template_bytes);
  for (size_t at = 0; (at = text.find(".inc\"\n")) != std::string::npos;) {
    const size_t statement = text.rfind('\n', text.rfind(" =\n#include", at));
    text.erase(statement, text.find(';', at) + 1 - statement);
  }
  write_file(file, text);
}

void copy_game(const fs::path& home, const std::string& game, const fs::path& folder) {
  copy(home / "games" / game, folder / game, fs::copy_options::recursive);
  remove(folder / game / "CMakeLists.txt");
  rename(folder / game / "balance.toml", folder / "balance.toml");
  drop_generated_includes(folder / game / (game + ".cpp"));
  if (const fs::path art = home / "page" / game / "art"; exists(art))
    copy(art, folder / "page/art", fs::copy_options::recursive);
}

void require_known_game(const fs::path& home, const std::string& game) {
  std::string known;
  for (const fs::directory_entry& entry : fs::directory_iterator(home / "games")) {
    if (entry.path().filename() == game) return;
    known += (known.empty() ? "" : ", ") + entry.path().filename().string();
  }
  throw Refusal(fmt::format("--from: found {}, expected one of {}", excerpt(game), known));
}

int run_new(const NewFlags& flags) {
  if (flags.folder.empty()) throw Refusal("DIR: found nothing, expected a folder");
  const fs::path folder = (weakly_canonical(fs::absolute(flags.folder)) / "").parent_path();
  if (exists(folder) && (!is_directory(folder) || !is_empty(folder)))
    throw Refusal(fmt::format("{} is not an empty folder, and nothing is written over", flags.folder));
  const fs::path home = installed_home();
  if (!flags.from.empty()) require_known_game(home, flags.from);
  const Blanks blanks = {{"@NAME@", game_name(flags, folder)},
                         {"@FROM@", flags.from},
                         {"@ENGINE@", way_to_engine(flags, home)},
                         // A fetched engine has no built pages.
                         {"@BASE@", flags.git.empty() ? "BASE_PAGE " + flags.from : "VIEW " + flags.from + "/view"}};

  fill_in(home / "templates/common", folder, blanks);
  fill_in(home / "templates" / (flags.from.empty() ? "starter" : "copy"), folder, blanks);
  if (!flags.from.empty()) copy_game(home, flags.from, folder);
  fmt::print("Made {}. In {}, ./run serves it and rebuilds it as you edit, and ./test tests it.\n", blanks.at("@NAME@"),
             folder.string());
  return 0;
}

}  // namespace

cli::Command new_command() {
  auto flags = std::make_shared<NewFlags>();
  return {
      .name = "new",
      .help = "Start a game of your own",
      .flags =
          {{.name = "DIR", .help = "A new or empty folder", .value = &flags->folder, .required = true, .is_path = true},
           {.name = "--name", .help = "The game's name; the folder's by default", .value = &flags->name},
           {.name = "--from", .help = "Start from a copy of this built-in game", .value = &flags->from},
           {.name = "--git", .help = "Fetch the engine from this URL, and need no installation", .value = &flags->git},
           {.name = "--tag", .help = "The branch, tag or commit to fetch; main by default", .value = &flags->tag}},
      .run = refusing_file_errors([flags] { return run_new(*flags); })};
}

}  // namespace myriad::author
