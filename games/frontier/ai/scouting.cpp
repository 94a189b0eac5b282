// One fighter goes the rounds of the land, and takes the holy sites that nobody guards.
#include "frontier/ai/counsel.h"
#include "frontier/rules/economy/holy_site.h"
#include "frontier/rules/victory.h"

namespace frontier {
namespace {

constexpr Tick ticks_between_scouts = 900;

// Where the starts and the first holy sites are is in the settings, which every player has.
std::vector<Point> places_to_scout(const Counsel& counsel) {
  std::vector<Point> places = counsel.settings.holy_sites;
  std::erase_if(places, [&](Point site) { return !within(site, counsel.ledger.home, tiles(80)); });
  std::ranges::stable_sort(places, {}, [&](Point site) { return distance_squared(site, counsel.ledger.home); });
  const std::vector<Point> homes = enemy_homes(counsel);
  places.insert(places.end(), homes.begin(), homes.end());
  const std::vector<Point>& outlooks = counsel.dossier.mind.land.outlooks;
  places.insert(places.end(), outlooks.begin(), outlooks.end());
  return places;
}

}  // namespace

std::vector<Point> enemy_homes(const Counsel& counsel) {
  const Settings& settings = counsel.settings;
  std::vector<Point> homes;
  for (Player other = 1; other <= std::min(settings.teams.size(), settings.homes.size()); ++other) {
    if (team_of(settings, other) != team_of(settings, counsel.dossier.player) &&
        !counsel.survey.record<Realm>(other).abandoned)
      homes.push_back(settings.homes[other - 1]);
  }
  return homes;
}

Id scout(Counsel& counsel, Bearings& bearings) {
  const Scene& scene = counsel.scene;
  if (!counsel.temper.roams) return Id::none;
  auto chosen = std::ranges::find(scene.fighters, bearings.scout, &Head::id);
  if (chosen == scene.fighters.end()) {
    if (bearings.scout != Id::none && counsel.now < bearings.scout_chosen_at + ticks_between_scouts) return Id::none;
    chosen = std::ranges::min_element(scene.fighters, {}, [&](const auto* fighter) {
      const UnitType& type = counsel.settings.types[fighter->state.type];
      return type.cost.total() - type.speed + tile_of(distance(fighter->at, counsel.ledger.home)) / 16 * 100;
    });
    if (scene.fighters.size() < 3) return Id::none;
    bearings.scout = (*chosen)->id;
    bearings.scout_chosen_at = counsel.now;
  }
  const Entity<Unit>& unit = **chosen;
  const auto send_to = [&](Point goal) {
    if (unit.state.order != Order::move || !within(unit.state.goal, goal, tiles(3)))
      counsel.issue(Move{{{unit.id}}, goal});
  };
  const auto shrine = std::ranges::find_if(scene.shrines, [&](Point site) { return within(site, unit.at, sight); });
  if (scene.foes_near(unit.at, sight) > 0 && !within(unit.at, counsel.dossier.post(), sight)) {
    send_to(counsel.dossier.post());
  } else if (shrine != scene.shrines.end() && !counsel.ledger.realm.shielded && counsel.ledger.sites.size() < 3 &&
             (unit.state.order == Order::none ? within(unit.at, *shrine, holy_ground)
                                              : !within(unit.at, *shrine, holy_ground / 2))) {
    if (unit.state.order != Order::none) send_to(*shrine);
  } else if (const std::vector<Point> places = places_to_scout(counsel);
             unit.state.order == Order::none && !places.empty()) {
    send_to(places[bearings.errands++ % places.size()]);
  }
  return unit.id;
}

}  // namespace frontier
