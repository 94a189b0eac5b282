// The critters, with players: a game that uses every law and costs almost nothing to run.
#pragma once

#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "support/critters.h"

namespace myriad::cluster {

// To the player's diary. It also pokes one of their critters, if they name one.
struct Errand {
  Point goal;
  Id critter = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Errand>& errand) {
    errand.name("errand");
    errand.field("goal", &Errand::goal);
    errand.field("critter", &Errand::critter);
  }
};

struct DiaryLine {
  Point goal;

  static void describe(Describe<DiaryLine>& line) {
    line.name("diary_line");
    line.field("goal", &DiaryLine::goal);
  }
};

struct Diary {
  uint64_t lines = 0;

  void step(ServiceTurn& turn) { lines += turn.inbox().size(); }
  static void describe(Describe<Diary>& diary) {
    diary.name("diary");
    diary.field("lines", &Diary::lines);
  }
};

inline void Errand::check(Referee& referee) const {
  referee.post(service_id<Diary>(referee.player()), DiaryLine{goal});
  if (referee.survey().find<testing::Critter>(critter) != nullptr) referee.post(critter, testing::Poke{1});
}

inline const Game& meadow_game() {
  static const Game meadow = [] {
    Game game = testing::critter_game();
    game.add_service<Diary>();
    game.add_messages<DiaryLine>();
    game.add_commands<Errand>();
    game.welcome = [](Referee&, std::string_view) {};
    game.script = [](Script& script) {
      const auto* diary = script.survey().service<Diary>(script.player());
      const uint64_t purpose = diary != nullptr ? diary->lines : 0;
      script.survey().each_owned<testing::Critter>(script.player(), [&](const auto& critter) {
        if (script.random(purpose + raw(critter.id)).chance(1, 50)) script.issue(Errand{.critter = critter.id});
      });
    };
    game.create = [](const WorldOptions& options, Genesis& genesis) -> std::optional<Error> {
      genesis.begin(Terrain({192, 96}), testing::Nothing{}, {.scripted = 5, .open = 5});
      Random random(options.seed);
      for (Player nth = 0; nth < 15; ++nth)
        genesis.spawn(testing::Critter{}, {random.between(0, tiles(192) - 1), random.between(0, tiles(96) - 1)},
                      1 + nth % 5);
      return std::nullopt;
    };
    return game;
  }();
  return meadow;
}

}  // namespace myriad::cluster
