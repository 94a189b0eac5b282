#include "cli/world_flags.h"

#include <fmt/core.h>

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "base/toml_file.h"
#include "import/map_file.h"
#include "server/thread_pool.h"
#include "sim/game/world_creation.h"

namespace myriad::cli {

std::filesystem::path own_map_link(const std::filesystem::path& prefix, std::string_view game) {
  return prefix / "map" / game;
}

std::vector<Flag> WorldFlags::declare(const Games& games) {
  std::vector<std::string> names;
  std::string scenarios;
  for (const Game* known : games) {
    names.emplace_back(known->name);
    for (const std::string_view name : known->scenarios)
      scenarios += fmt::format("{}{}", scenarios.empty() ? "" : ", ", name);
  }
  return {
      {.name = "--game", .help = "Which game; " + names.front() + " by default", .value = &game, .choices = names},
      {.name = "--scenario", .help = "Which of its worlds: " + scenarios, .value = &scenario},
      {.name = "--units", .help = "How many units the scenario starts with", .value = &units, .least = 1},
      {.name = "--seed", .help = "Decides the land and everything random; 1 by default", .value = &seed},
      {.name = "--map", .help = "A map file to play on, instead of generated land", .value = &map, .is_path = true},
      {.name = "--balance",
       .help = "A TOML file to use instead of the game's own balance",
       .value = &balance,
       .is_path = true},
      {.name = "--threads",
       .help = "Threads for the tick; one for each core by default",
       .value = &threads,
       .least = 1,
       .most = most_threads},
  };
}

std::string WorldFlags::first_layout_flag() const {
  if (!scenario.empty()) return "--scenario";
  if (units) return "--units";
  if (!seed.empty()) return "--seed";
  if (!map.empty()) return "--map";
  return balance.empty() ? "" : "--balance";
}

const Game& WorldFlags::chosen_game(const Games& games) const {
  return game.empty() ? *games.front() : **std::ranges::find(games, game, &Game::name);
}

std::string WorldFlags::map_file(const Game& chosen) const {
  if (!map.empty()) return map;
  const std::filesystem::path link = own_map_link(this_program().parent_path().parent_path(), chosen.name);
  std::error_code no_link;
  const std::filesystem::path target = read_symlink(link, no_link);
  return no_link ? "" : (link.parent_path() / target).string();
}

std::optional<uint64_t> WorldFlags::seed_number() const {
  const auto number = number_in<uint64_t>(seed);
  if (number || seed.empty()) return number;
  throw Refusal(fmt::format("--seed: found {}, expected a whole number from 0 to {}", excerpt(seed), UINT64_MAX));
}

Value WorldFlags::load_balance(const Game& chosen) const {
  if (balance.empty()) return parse_rule_file(*chosen.balance, std::string(chosen.default_balance), "balance.toml");
  return parse_rule_file(*chosen.balance, read_file(balance, most_rule_file_bytes), balance, chosen.check_balance);
}

std::unique_ptr<Simulation> WorldFlags::create(const Games& games) const {
  const Game& chosen = chosen_game(games);
  WorldOptions options = {.scenario = scenario, .units = units, .seed = seed_number().value_or(1)};
  const std::string land = map_file(chosen);
  if (!land.empty()) options.map = load_map(land);
  options.balance = load_balance(chosen);
  auto world = create_world(chosen, options);
  if (world) return std::move(*world);
  const std::string& file = world.error().starts_with("--") ? land : balance;
  throw Refusal(file.empty() ? world.error() : file + ": " + world.error());
}

}  // namespace myriad::cli
