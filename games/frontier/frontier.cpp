#include "frontier/frontier.h"

#include "frontier/rules/commands.h"
#include "frontier/rules/ledger.h"
#include "frontier/rules/planner.h"
#include "frontier/rules/unit.h"
#include "frontier/scenarios/scenarios.h"

namespace frontier {

namespace {

Result<Value> rebalance(const Value& current, const Value& balance) {
  Settings settings = *current.as<Settings>();
  const Result<Settings> changed = settings_from(*balance.as<Balance>());
  if (!changed) return Error{changed.error()};
  // Living units know their type by its place in the list.
  if (std::ranges::mismatch(settings.names, changed->names).in1 != settings.names.end()) {
    return Error{"a running world must keep its units in their order; add new ones at the end"};
  }
  settings.types = changed->types;
  settings.names = changed->names;
  settings.largest_radius = changed->largest_radius;
  return Value::of(std::move(settings));
}

Value make_unit(const Value& current, std::string_view kind, Point at) {
  const Settings& settings = *current.as<Settings>();
  const auto name = std::ranges::find(settings.names, kind);
  if (name == settings.names.end()) return {};
  return Value::of(Unit::fresh(settings, static_cast<uint8_t>(name - settings.names.begin()), 0, at));
}

}  // namespace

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
    game.set_settings<Settings>();
    game.balance = &type_of<Balance>();
    game.default_balance =
#include "balance.toml.inc"
        ;
    game.scenarios = {scenario_names.begin(), scenario_names.end()};
    game.create = create_scenario;
    game.script = play_scenario;
    game.rebalance = rebalance;
    game.make = make_unit;
    game.welcome = [](Referee& referee, std::string_view /*ticket*/) {
      referee.post(service_id<Ledger>(referee.player()), Settle{});
    };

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
