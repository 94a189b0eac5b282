// Matches between two commanders, or between a commander and a scripted rush, for tests and benchmarks.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "frontier/frontier.h"
#include "rush.h"
#include "sim/game/command_checks.h"
#include "sim/game/world_creation.h"

namespace myriad::testing {

struct Duel {
  // Each side is a difficulty, or "rush".
  Duel(const Value& balance, std::array<std::string, 2> players, uint64_t seed, std::optional<Map> map = {})
      : sides(std::move(players)) {
    MatchTerms terms;
    for (const std::string& side : sides) terms.seats.push_back({0, side == "rush" ? "" : side});
    world = std::move(*create_world(frontier::game(), {"match", {}, seed, std::move(map), balance, terms}));
  }

  void step() {
    const Survey survey(*world);
    std::vector<Input> inputs;
    for (const Player player : {1U, 2U}) {
      const bool rushing = sides[player - 1] == "rush";
      for (const Value& command : rushing ? rush(survey, player) : Script(survey, player).run()) {
        const auto checked = check_command(survey, player, command);
        if (checked) inputs.insert(inputs.end(), checked->begin(), checked->end());
        if (!rushing) ++(checked ? accepted : refused);
      }
    }
    world->advance(std::move(inputs));
  }

  // Nobody, if it is undecided by then.
  Player play_until(Tick limit) {
    for (; world->tick() < limit; step()) {
      for (const Player player : {1U, 2U}) {
        if (world->tick() % 10 == 0 && world->game().standing(Survey(*world), player).fate == Standing::Fate::won)
          return player;
      }
    }
    return 0;
  }

  std::array<std::string, 2> sides;
  std::unique_ptr<Simulation> world;
  uint64_t accepted = 0;  // Of the commanders' commands.
  uint64_t refused = 0;
};

}  // namespace myriad::testing
