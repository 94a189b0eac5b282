// How a command declares itself. Only command.cpp sees the parser, which is slow to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace myriad::cli {

inline constexpr int exit_failed_check = 1;
inline constexpr int exit_refused = 2;

struct Flag {
  std::string name;  // "--ticks", or "FILE" for a positional argument.
  std::string help;
  // What it points at holds the default, and must live as long as the command's `run`.
  std::variant<bool*, int64_t*, std::optional<int64_t>*, uint64_t*, std::string*, std::vector<std::string>*> value;
  int64_t least = 0;
  int64_t most = std::numeric_limits<int64_t>::max();
  bool required = false;
  std::vector<std::string> choices = {};
  bool is_path = false;  // A leading ~ is then a home folder, which a shell does not see to in `--data=~/world`.
};

struct Command {
  std::string name;
  std::string help;
  std::vector<Flag> flags = {};
  // Returns the exit code, or throws a Refusal. Empty when the command only groups others.
  std::function<int()> run = {};
  std::vector<Command> subcommands = {};
};

inline Flag json_flag(bool& json) { return {.name = "--json", .help = "Print one JSON object", .value = &json}; }

inline std::vector<Flag> joined(const std::vector<std::vector<Flag>>& groups) {
  std::vector<Flag> all;
  for (const std::vector<Flag>& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

// Parses the arguments, runs the command that they name, and returns the process's exit code.
int dispatch(const std::string& program, const std::vector<Command>& commands, int argc, const char* const* argv);

}  // namespace myriad::cli
