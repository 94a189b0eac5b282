#include "frontier/frontier.h"

#include "frontier/rules/commands.h"
#include "frontier/rules/ledger.h"
#include "frontier/rules/planner.h"
#include "frontier/rules/unit.h"
#include "frontier/scenarios/scenarios.h"

namespace frontier {

const Game& game() {
  static const Game frontier = [] {
    Game game;
    game.name = "frontier";
    game.source_hash =
#include "source_hash.inc"
        ;
    game.ticks_per_second = ticks_per_second;
    game.reach = reach;
    game.longest_step = longest_step;
    game.sight = sight;
    game.far_delay = far_delay;
    game.settings = &type_of<Settings>();
    game.balance = &type_of<Balance>();
    game.default_balance =
#include "balance.toml.inc"
        ;
    game.scenarios = {scenario_names.begin(), scenario_names.end()};
    game.create = create_scenario;
    game.script = play_scenario;
    game.welcome = [](Referee& referee) { referee.post(service_id<Ledger>(referee.player()), Settle{}); };

    game.add_kind<Unit, Settings>();
    game.add_service<Planner>();
    game.add_service<Ledger>();
    game.add_messages<Strike, Leg, Hail, Expect, Directive, Report, Here, Resume, Unreachable, Fell, Settle>();
    game.add_commands<Move, AttackMove, Patrol, Attack, Follow, Escort, Stop>();
    return game;
  }();
  return frontier;
}

}  // namespace frontier
