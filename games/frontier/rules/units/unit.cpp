#include "frontier/rules/units/unit.h"

#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/units/combat.h"
#include "frontier/rules/units/spell.h"
#include "frontier/rules/units/unit_turn.h"

namespace frontier {
namespace {

constexpr std::array<std::string_view, 1> worker_details = {"load"};
constexpr std::array<std::string_view, 5> hero_details = {"mana", "most_mana", "experience", "cooldown", "gear"};

}  // namespace

bool Errand::set_depot(Point at) {
  const Point gap = (rounded(at) - rounded(site)) / steps_per_tile;
  knows_depot = std::max(std::abs(gap.x), std::abs(gap.y)) <= INT16_MAX;
  depot_x = static_cast<int16_t>(gap.x);
  depot_y = static_cast<int16_t>(gap.y);
  return knows_depot;
}

Unit Unit::fresh(const Settings& settings, uint8_t type, uint8_t squad, Point at) {
  Unit unit;
  unit.type = type;
  unit.squad = squad;
  unit.goal = at;
  unit.health = static_cast<uint16_t>(settings.types[type].health);
  unit.heroics.mana = static_cast<uint8_t>(settings.types[type].mana);
  return unit;
}

void Unit::step(Turn& turn) { UnitTurn(turn, *this).run(); }

bool Unit::wakes(View& view) const {
  const UnitType& stats = view.settings<Settings>().types[type];
  if (follows(order)) {
    const auto* leader = find_in_sight(view, subject);
    if (leader == nullptr || leader->moved) return true;
  }
  return !view.ground().fits(view.self().at, footprint_half(stats.size)) || is_pushed(view, stats) ||
         has_target_nearby(view, stats) || should_start_rotting(view, rotting);
}

void Unit::hear(Turn& turn, const Mail& follow_up) const {
  if (follow_up.as<Perished>() != nullptr)
    report_death(turn, fall(turn, full_health(turn.settings<Settings>()), veiled > 0));
}

Stowage Unit::stowage(const Settings& settings) const {
  const UnitType& stats = settings.types[type];
  return {stats.role == Role::hero ? settings.realm.hero_room : uint16_t{0},
          static_cast<uint16_t>(stats.size * stats.size)};
}

void Unit::removed(Turn& turn) const { report_death(turn, {}); }

void Unit::report_death(Turn& turn, const Killers& by) const {
  // A cave's guards are nobody's, and have no ledger.
  if (turn.self().owner == 0) return;
  turn.send_far(service_id<Ledger>(turn.self().owner),
                Fell{type, squad, turn.self().at, goal, heroics.experience, by.nearest, unlisted, by.others});
}

Look Unit::look(const Settings& settings) const {
  const UnitType& stats = settings.types[type];
  const bool working = is_errand(order) && errand.stage == Errand::Stage::working;
  Look look = {.kind = stats.name,
               .activity = order_names[static_cast<size_t>(order)],
               .radius = stats.radius,
               .health = health,
               .most_health = full_health(settings),
               .target = engaged   ? foe
                         : working ? subject
                                   : Id::none,
               .striking = engaged ? reload == stats.reload : working && reload == toil_ticks,
               .veiled = veiled > 0};
  if (stats.role == Role::hero) {
    look.variant = static_cast<uint8_t>(settings.level_at(heroics.experience));
    look.detail_names = hero_details;
    look.details = {heroics.mana, stats.mana, heroics.experience, heroics.cooldown, gear};
  } else if (errand.load > 0) {
    look.variant = static_cast<uint8_t>(static_cast<int>(errand.resource) + 1);
    look.detail_names = worker_details;
    look.details = {errand.load};
  }
  return look;
}

void Errand::describe(Describe<Errand>& errand) {
  errand.field("site", &Errand::site);
  errand.field("depot_x", &Errand::depot_x);
  errand.field("depot_y", &Errand::depot_y);
  errand.field("knows_depot", &Errand::knows_depot);
  errand.field("stage", &Errand::stage).choices({"going", "waiting", "working"});
  errand.field("tries", &Errand::tries).range(0, 3);
  errand.field("which", &Errand::which).range(0, most_spells - 1);
  errand.field("load", &Errand::load);
  errand.field("resource", &Errand::resource).choices(resource_names);
  errand.field("rerouted", &Errand::rerouted);
  errand.field("knocked", &Errand::knocked);
}

void Heroics::describe(Describe<Heroics>& heroics) {
  heroics.field("experience", &Heroics::experience);
  heroics.field("mana", &Heroics::mana);
  heroics.field("cooldown", &Heroics::cooldown);
}

void Unit::validate(Validator& check) const {
  check.index("type", type, check.settings<Settings>().types.size());
  validate_errand(check, order, errand.which);
}

void Unit::arrived(Arrival& arrival) {
  arrival.match_by_name(type, arrival.origin_settings<Settings>().types, arrival.settings<Settings>().types);
  if (order == Order::cast)
    arrival.match_by_name(errand.which, arrival.origin_settings<Settings>().spells,
                          arrival.settings<Settings>().spells);
  // No ledger or planner here knows it, so it must not answer to their lists.
  unlisted = true;
  journey = 0;
  more_orders = false;
}

void Unit::describe(Describe<Unit>& unit) {
  unit.name("unit");
  // Fields that change together are kept together, which shortens a difference.
  unit.field("type", &Unit::type).range(0, most_unit_types - 1);
  unit.field("squad", &Unit::squad).range(0, most_squads - 1);
  unit.field("health", &Unit::health).range(0, most_health);
  unit.field("goal", &Unit::goal);
  unit.field("order", &Unit::order).choices(order_names);
  unit.field("subject", &Unit::subject);
  unit.field("place_x", &Unit::place_x);
  unit.field("place_y", &Unit::place_y);
  unit.field("pace", &Unit::pace).range(0, 127);
  unit.field("journey", &Unit::journey).range(0, journey_numbers - 1);
  unit.field("next_point", &Unit::next_point).range(0, most_route_points);
  unit.field("way", &Unit::way);
  unit.field("unfinished", &Unit::unfinished);
  unit.field("straight", &Unit::straight);
  unit.field("more_orders", &Unit::more_orders);
  unit.field("ask_in", &Unit::ask_in).range(0, 31);
  unit.field("heading_x", &Unit::heading_x);
  unit.field("heading_y", &Unit::heading_y);
  unit.field("think_in", &Unit::think_in).range(0, 15);
  unit.field("stalled", &Unit::stalled).range(0, 63);
  unit.field("foe", &Unit::foe);
  unit.field("engaged", &Unit::engaged);
  unit.field("reload", &Unit::reload).range(0, 63);
  unit.field("veiled", &Unit::veiled).range(0, veil_ticks);
  unit.field("errand", &Unit::errand);
  unit.field("heroics", &Unit::heroics);
  unit.field("rotting", &Unit::rotting);
  unit.field("unlisted", &Unit::unlisted);
  unit.field("gear", &Unit::gear).range(0, 3);
}

}  // namespace frontier
