// One run of a commander's duty: what it is given, and the commands that it has issued.
#pragma once

#include <algorithm>
#include <vector>

#include "frontier/ai/realm_brief.h"
#include "frontier/ai/visible_world.h"
#include "frontier/rules/commands/unit_commands.h"

namespace frontier {

struct AiContext {
  AiContext(const Survey& seen, const RealmBrief& given)
      : survey(seen),
        settings(seen.settings<Settings>()),
        brief(given),
        ledger(given.ledger),
        personality(given.personality(settings)),
        visible(seen, given.player),
        now(seen.world().tick()),
        random(seen.world().charter().seed, now, given.player) {}

  template <class AnyCommand>
  void issue(AnyCommand command) {
    commands.push_back(Value::of(std::move(command)));
  }
  size_t any_of(size_t count) { return random.below(static_cast<uint32_t>(count)); }
  Point random_point_near(Point centre, int32_t span) {
    const Terrain& terrain = survey.world().terrain();
    const int32_t x = std::clamp(centre.x + random.between(-span, span), 0, tiles(terrain.width()) - 1);
    return {x, std::clamp(centre.y + random.between(-span, span), 0, tiles(terrain.height()) - 1)};
  }

  const Survey& survey;
  const Settings& settings;
  const RealmBrief& brief;
  const Ledger& ledger;
  const Personality personality;
  const VisibleWorld visible;
  const Tick now;
  Random random;
  std::vector<Value> commands;
};

inline Command command_for(const Units& units) {
  Command command;
  for (const auto* unit : units) {
    if (command.units.size() < most_entities_per_command) command.units.push_back(unit->id);
  }
  return command;
}

// Of the things that have an `at`. Null if there are none.
template <class List, class Wanted>
const typename List::value_type* nearest_of(const List& list, Point to, Wanted wanted) {
  const auto gap = [&](const auto& thing) {
    if constexpr (std::is_pointer_v<typename List::value_type>) {
      return distance_squared(thing->at, to);
    } else {
      return distance_squared(thing.at, to);
    }
  };
  const typename List::value_type* best = nullptr;
  for (const auto& thing : list) {
    if (wanted(thing) && (best == nullptr || gap(thing) < gap(*best))) best = &thing;
  }
  return best;
}

// Sends idle workers to gather, and now and then moves one to what is scarcer. `busy` have just had other orders.
void assign_workers(AiContext& context, const Units& busy);
// These spend from `goods`, and leave out of it what they are saving up for. The first returns its builders.
Units construct_buildings(AiContext& context, Goods& goods);
void train_workers(AiContext& context, Goods& goods);
void research_gathering(AiContext& context, Goods& goods);
void train_fighters(AiContext& context, Goods& goods);
// Returns the scout, who takes no other orders.
Id scout(AiContext& context, ScoutingState& scouting);
void command_armies(AiContext& context, Id scout);
// Returns the heroes who are casting.
Units use_magic(AiContext& context);
// Those of a match that are still in it.
std::vector<Point> enemy_homes(const AiContext& context);

}  // namespace frontier
