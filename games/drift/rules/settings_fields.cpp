// The name and bounds of each key.
#include "drift/rules/settings.h"

namespace drift {
namespace {

constexpr size_t longest_name = 32;
constexpr int64_t farthest_km = 7'400'000'000;  // So that a moon of the last planet is still inside space.

template <class Record>
void describe_orbit(Describe<Record>& record) {
  record.field("name", &Balance::Orbiter::name).at_most(longest_name).required();
  record.field("parent", &Balance::Orbiter::parent).at_most(longest_name);
  record.field("orbit_km", &Balance::Orbiter::orbit_km).range(0, farthest_km);
  record.field("phase_degrees", &Balance::Orbiter::phase_degrees).range(0, 359);
  record.field("tilt_degrees", &Balance::Orbiter::tilt_degrees).range(0, 180);
}

}  // namespace

void Hull::describe(Describe<Hull>& hull) {
  hull.field("name", &Hull::name).at_most(longest_name).required();
  hull.field("radius", &Hull::radius).range(1, 300).required();
  hull.field("tonnes", &Hull::tonnes).range(1, 1'000'000).required();
  hull.field("health", &Hull::health).range(1, 1'000'000).required();
  hull.field("thrust", &Hull::thrust).range(1, 1000).required();
  hull.field("turn", &Hull::turn).range(1, 200).required();
  hull.field("speed", &Hull::speed).range(1, 5000).required();
  hull.field("hold", &Hull::hold).range(0, 10'000);
  hull.field("damage", &Hull::damage).range(0, most_damage);
  hull.field("reload_ticks", &Hull::reload_ticks).range(1, 255);
  hull.field("mining", &Hull::mining).range(0, 1000);
  hull.field("price", &Hull::price).range(0, 1'000'000'000);
  hull.field("bounty", &Hull::bounty).range(0, 1'000'000);
  hull.field("bays", &Hull::bays);
}

void Good::describe(Describe<Good>& good) {
  good.field("name", &Good::name).at_most(longest_name).required();
  good.field("price", &Good::price).range(2, 100'000).required();
}

void Rules::describe(Describe<Rules>& rules) {
  rules.field("bolt_speed", &Rules::bolt_speed).range(200, 30'000).required();
  rules.field("gun_range", &Rules::gun_range).range(100, 6000).required();
  rules.field("beam_range", &Rules::beam_range).range(100, 4000).required();
  rules.field("dock_range", &Rules::dock_range).range(200, 6000).required();
  rules.field("dock_speed", &Rules::dock_speed).range(10, 5000).required();
  rules.field("rock_ore", &Rules::rock_ore).range(1, most_tonnes).required();
  rules.field("cruise_seconds", &Rules::cruise_seconds).range(1, 600).required();
  rules.field("replace_seconds", &Rules::replace_seconds).range(1, 86'400).required();
  rules.field("belt_metres", &Rules::belt_metres).range(700, 3900).required();
}

void Balance::Start::describe(Describe<Start>& start) {
  start.field("site", &Start::site).required();
  start.field("credits", &Start::credits).range(0, 1'000'000'000);
  start.field("ships", &Start::ships).at_most(8).required();
}

void Balance::Globe::describe(Describe<Globe>& globe) {
  describe_orbit(globe);
  globe.field("kind", &Globe::kind).at_most(longest_name).required();
  globe.field("radius_km", &Globe::radius_km).range(100, 10'000'000).required();
  globe.field("gravity", &Globe::gravity).range(0, 1'000'000'000'000);
  globe.field("influence_km", &Globe::influence_km).range(100, 29'000'000'000).required();
}

void Balance::Place::describe(Describe<Place>& place) {
  describe_orbit(place);
  place.field("station", &Place::station);
  place.field("makes", &Place::makes);
  place.field("needs", &Place::needs);
  place.field("rocks", &Place::rocks).range(0, 10'000);
  place.field("ore", &Place::ore);
}

void Balance::Wing::describe(Describe<Wing>& wing) {
  wing.field("hull", &Wing::hull).required();
  wing.field("count", &Wing::count).range(1, most_ships).required();
  wing.field("duty", &Wing::duty).choices(duty_names);
  wing.field("site", &Wing::site).required();
}

void Balance::Power::describe(Describe<Power>& power) {
  power.field("name", &Power::name).at_most(longest_name).required();
  power.field("pirate", &Power::pirate);
  power.field("dues", &Power::dues).range(0, 1'000'000'000);
  power.field("wings", &Power::wings).at_most(64);
}

void Balance::describe(Describe<Balance>& balance) {
  balance.field("version", &Balance::version).range(1, 1);
  balance.field("start", &Balance::start).required();
  balance.field("rules", &Balance::rules).required();
  balance.field("goods", &Balance::goods).at_most(most_goods).required();
  balance.field("hulls", &Balance::hulls).at_most(most_hulls).required();
  balance.field("celestials", &Balance::celestials).at_most(most_celestials - most_sites).required();
  balance.field("sites", &Balance::sites).at_most(most_sites).required();
  balance.field("factions", &Balance::factions).at_most(16);
}

void Site::describe(Describe<Site>& site) {
  site.field("name", &Site::name).at_most(longest_name);
  site.field("celestial", &Site::celestial).range(0, most_celestials - 1);
  site.field("station", &Site::station);
  site.field("depot", &Site::depot).range(0, most_sites - 1);
  site.field("makes", &Site::makes).range(0, most_goods);
  site.field("needs", &Site::needs).range(0, most_goods);
  site.field("rocks", &Site::rocks).range(0, 10'000);
  site.field("ore", &Site::ore).range(0, most_goods - 1);
}

void Faction::describe(Describe<Faction>& faction) {
  faction.field("name", &Faction::name).at_most(longest_name);
  faction.field("pirate", &Faction::pirate);
  faction.field("dues", &Faction::dues);
}

void Settings::describe(Describe<Settings>& settings) {
  settings.name("settings");
  settings.field("celestials", &Settings::celestials).at_most(most_celestials);
  settings.field("sites", &Settings::sites).at_most(most_sites);
  settings.field("goods", &Settings::goods).at_most(most_goods);
  settings.field("hulls", &Settings::hulls).at_most(most_hulls);
  settings.field("factions", &Settings::factions).at_most(16);
  settings.field("rules", &Settings::rules);
  settings.field("home", &Settings::home).range(0, most_sites - 1);
  settings.field("first_credits", &Settings::first_credits);
  settings.field("first_ships", &Settings::first_ships).at_most(8).range(0, most_hulls - 1);
  settings.field("free_for_all", &Settings::free_for_all);
}

}  // namespace drift
