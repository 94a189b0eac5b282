// One fighter goes the rounds of the land, and takes the holy sites that nobody guards.
#include "frontier/ai/ai_context.h"
#include "frontier/rules/economy/holy_site.h"
#include "frontier/rules/victory.h"

namespace frontier {
namespace {

constexpr Tick ticks_between_scouts = 900;

// Where the starts and the first holy sites are is in the settings, which every player has.
std::vector<Point> places_to_scout(const AiContext& context) {
  std::vector<Point> places = context.settings.holy_sites;
  std::erase_if(places, [&](Point site) { return !within(site, context.ledger.home, tiles(80)); });
  std::ranges::stable_sort(places, {}, [&](Point site) { return distance_squared(site, context.ledger.home); });
  const std::vector<Point> homes = enemy_homes(context);
  places.insert(places.end(), homes.begin(), homes.end());
  const std::vector<Point>& outlooks = context.brief.mind.land.outlooks;
  places.insert(places.end(), outlooks.begin(), outlooks.end());
  return places;
}

}  // namespace

std::vector<Point> enemy_homes(const AiContext& context) {
  const Settings& settings = context.settings;
  std::vector<Point> homes;
  for (Player other = 1; other <= std::min(settings.teams.size(), settings.homes.size()); ++other) {
    if (team_of(settings, other) != team_of(settings, context.brief.player) &&
        !context.survey.record<Realm>(other).abandoned)
      homes.push_back(settings.homes[other - 1]);
  }
  return homes;
}

Id scout(AiContext& context, ScoutingState& scouting) {
  const VisibleWorld& visible = context.visible;
  if (!context.personality.roams) return Id::none;
  auto chosen = std::ranges::find(visible.fighters, scouting.scout, &Head::id);
  if (chosen == visible.fighters.end()) {
    if (scouting.scout != Id::none && context.now < scouting.scout_chosen_at + ticks_between_scouts) return Id::none;
    chosen = std::ranges::min_element(visible.fighters, {}, [&](const auto* fighter) {
      const UnitType& type = context.settings.types[fighter->state.type];
      return type.cost.total() - type.speed + tile_of(distance(fighter->at, context.ledger.home)) / 16 * 100;
    });
    if (visible.fighters.size() < 3) return Id::none;
    scouting.scout = (*chosen)->id;
    scouting.scout_chosen_at = context.now;
  }
  const Entity<Unit>& unit = **chosen;
  const auto send_to = [&](Point goal) {
    if (unit.state.order != Order::move || !within(unit.state.goal, goal, tiles(3)))
      context.issue(Move{{{unit.id}}, goal});
  };
  const auto shrine = std::ranges::find_if(visible.shrines, [&](Point site) { return within(site, unit.at, sight); });
  if (visible.foes_near(unit.at, sight) > 0 && !within(unit.at, context.brief.post(), sight)) {
    send_to(context.brief.post());
  } else if (shrine != visible.shrines.end() && !context.ledger.realm.shielded && context.ledger.sites.size() < 3 &&
             (unit.state.order == Order::none ? within(unit.at, *shrine, holy_ground)
                                              : !within(unit.at, *shrine, holy_ground / 2))) {
    if (unit.state.order != Order::none) send_to(*shrine);
  } else if (const std::vector<Point> places = places_to_scout(context);
             unit.state.order == Order::none && !places.empty()) {
    send_to(places[scouting.errands++ % places.size()]);
  }
  return unit.id;
}

}  // namespace frontier
