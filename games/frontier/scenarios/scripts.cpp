// What each scenario's scripted players order. They use only what their own client would know.
#include <array>

#include "frontier/ai/duties.h"
#include "frontier/ai/newcomer.h"
#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/units/unit.h"
#include "frontier/scenarios/scenarios.h"

namespace frontier {
namespace {

constexpr Tick ticks_between_orders = 20;
// One march in this many is an attack-move, which keeps about a tenth of the units fighting.
constexpr uint32_t marches_per_attack = 6;

Point somewhere_near(Script& script, Random& random, Point centre, int32_t least, int32_t most) {
  constexpr int32_t attempts = 32;
  const Terrain& terrain = script.survey().world().terrain();
  for (int32_t attempt = 0; attempt < attempts; ++attempt) {
    const int32_t x = tile_of(centre.x + random.between(-most, most));
    const Point spot = tile_centre(x, tile_of(centre.y + random.between(-most, most)));
    if (!within(spot, centre, most) || within(spot, centre, least - 1) || !terrain.contains(spot)) continue;
    // A client does not hold distant ground from a map file, and sees it as open.
    if (!terrain.blocked(tile_of(spot.x), tile_of(spot.y))) return spot;
  }
  return centre;
}

void play_battle(Script& script, const Settings& settings) {
  Random random = script.random(0);
  const uint32_t percent = 25 + random.below(26);
  Command chosen;
  std::vector<Id> others;
  script.survey().each_owned<Unit>(script.player(), [&](const Entity<Unit>& unit) {
    (random.chance(percent, 100) && chosen.units.size() < most_entities_per_command ? chosen.units : others)
        .push_back(unit.id);
  });
  if (chosen.units.empty()) return;
  const Point to = somewhere_near(script, random, settings.centre, 1, settings.arena_radius * 2 / 3);
  const uint32_t choice = random.below(4);
  if (choice == 0 && !others.empty()) {
    script.issue(Follow{std::move(chosen), others[random.below(static_cast<uint32_t>(others.size()))]});
  } else if (choice == 1) {
    script.issue(Move{std::move(chosen), to});
  } else {
    script.issue(AttackMove{std::move(chosen), to});
  }
}

void play_march(Script& script) {
  struct Squad {
    Command command;
    size_t arrived = 0;
    Point at;
  };
  std::array<Squad, most_squads> squads;
  script.survey().each_owned<Unit>(script.player(), [&](const Entity<Unit>& unit) {
    Squad& squad = squads[unit.state.squad];
    squad.command.units.push_back(unit.id);
    if (unit.state.order != Order::none && unit.state.order != Order::guard) return;
    ++squad.arrived;
    squad.at = unit.at;
  });
  for (size_t number = 0; number < squads.size(); ++number) {
    Squad& squad = squads[number];
    if (squad.arrived == 0 || squad.arrived * 4 < squad.command.units.size() * 3) continue;
    Random random = script.random(number);
    const Point to = somewhere_near(script, random, squad.at, tiles(64), tiles(256));
    if (random.chance(1, marches_per_attack)) {
      script.issue(AttackMove{std::move(squad.command), to});
    } else {
      script.issue(Move{std::move(squad.command), to});
    }
  }
}

}  // namespace

void play_scenario(Script& script) {
  const auto& settings = script.survey().settings<Settings>();
  const Tick staggered = script.tick() + Tick{script.player()} * 7;
  if (!settings.is_workload()) {
    if (settings.scenario != Scenario::frontier || !play_newcomer(script)) play_realm(script);
  } else if (settings.scenario == Scenario::battle) {
    if (staggered % ticks_between_orders == 0) play_battle(script, settings);
  } else if ((staggered + script.player() / 50) % ticks_between_orders == 0) {
    if (settings.scenario == Scenario::march || is_active_when_settled(script.player())) play_march(script);
  }
}

}  // namespace frontier
