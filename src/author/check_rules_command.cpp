#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "author/commands.h"
#include "author/project.h"
#include "author/rule_checks.h"
#include "base/process.h"
#include "schema/json.h"

namespace myriad::author {
namespace {

constexpr int64_t most_checked_ticks = 1'000'000;

struct CheckFlags {
  cli::WorldFlags world;
  int64_t ticks = 300;
  bool no_wasm = false;
  bool json = false;
};

// In a game's folder it is that game which is meant, and only its own program has its rules.
std::optional<int> hand_to_project() {
  Project project;
  project.build();
  if (std::error_code ignored; equivalent(project.program(), "/proc/self/exe", ignored)) return std::nullopt;
  std::vector<std::string> words;
  std::ifstream command_line("/proc/self/cmdline");
  for (std::string word; std::getline(command_line, word, '\0');) words.push_back(word);
  words.at(0) = project.program();
  return Process(words, Process::Capture::nothing).wait();
}

// Rules that nobody plays prove little, so the default is the first scenario with scripted players.
void choose_scenario(cli::WorldFlags& flags, const cli::Games& games) {
  if (!flags.scenario.empty()) return;
  const Game& game = flags.chosen_game(games);
  for (const std::string_view name : game.scenarios) {
    cli::WorldFlags tried = flags;
    tried.scenario = name;
    tried.units.reset();
    if (tried.create(games)->charter().seats.open == 0) continue;
    flags.scenario = name;
    return;
  }
  flags.scenario = game.scenarios.front();
}

std::string_view reason_to_skip(const RuleCheck& check, const CheckFlags& flags, const Game& game) {
  if (check.name == "targets" && flags.no_wasm) return "--no-wasm";
  return check.name == "views" && game.space ? "a game in space is never predicted" : "";
}

int run_checks(CheckFlags& flags, const cli::Games& games) {
  if (flags.world.game.empty() && Project::is_here()) {
    if (const auto code = hand_to_project()) return *code;
  }
  choose_scenario(flags.world, games);
  const Trial trial = {flags.world.chosen_game(games), [&] { return flags.world.create(games); },
                       static_cast<Tick>(flags.ticks)};
  const auto say = [&](const std::string& line) {
    if (!flags.json) fmt::print("{}\n", line);
    (void)std::fflush(stdout);
  };
  say(fmt::format("Checking {} ticks of {}, scenario {}", trial.ticks, trial.game.name, flags.world.scenario));
  Json report = {{"game", trial.game.name}, {"scenario", flags.world.scenario}, {"ticks", trial.ticks},
                 {"passed", Json::array()}, {"skipped", Json::array()},         {"broken", nullptr}};
  for (const RuleCheck& check : rule_checks()) {
    if (const std::string_view reason = reason_to_skip(check, flags, trial.game); !reason.empty()) {
      report["skipped"].push_back(check.name);
      say(fmt::format("skipped  {}: {}", check.promise, reason));
    } else if (const std::optional<Violation> violation = check.run(trial)) {
      report["broken"] = {{"check", check.name},
                          {"rule", violation->rule},
                          {"field", violation->field},
                          {"evidence", violation->evidence},
                          {"advice", check.advice}};
      say(fmt::format("BROKEN   {}\n\n{}{}{}: {}.\n{}", check.promise, violation->rule,
                      violation->field.empty() ? "" : ".", violation->field, violation->evidence, check.advice));
      break;
    } else {
      report["passed"].push_back(check.name);
      say(fmt::format("ok       {}", check.promise));
    }
  }
  if (flags.json) fmt::print("{}\n", json_text(report));
  return report["broken"].is_null() ? 0 : cli::exit_failed_check;
}

}  // namespace

cli::Command check_rules_command(const cli::Games& games) {
  auto flags = std::make_shared<CheckFlags>();
  cli::Command command = {.name = "check-rules",
                          .help = "Run a game in ways that must agree, and name the rule and field that break a law",
                          .flags = flags->world.declare(games),
                          .run = refusing_file_errors([flags, games] { return run_checks(*flags, games); })};
  std::erase_if(command.flags, [](const cli::Flag& flag) { return flag.name == "--threads"; });
  command.flags.insert(
      command.flags.end(),
      {{.name = "--ticks",
        .help = "How long each run is; 300 by default",
        .value = &flags->ticks,
        .least = 1,
        .most = most_checked_ticks},
       {.name = "--no-wasm", .help = "Leave out the run in WebAssembly, which needs Node.js", .value = &flags->no_wasm},
       cli::json_flag(flags->json)});
  return command;
}

}  // namespace myriad::author
