#include "frontier/rules/economy/building.h"

#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/planning/planner.h"
#include "frontier/rules/units/combat.h"

namespace frontier {
namespace {

constexpr int32_t repairs_to_mend = 100;

void tell_planner(Turn& turn, const Building& building, Reshaped::How how) {
  turn.send_far(service_id<Planner>(turn.self().owner),
                Reshaped{how, Plot::near(turn.self().at, building.width).centre, building.width});
}

void tell_ledger_of_end(Turn& turn, const Building& building, Razed::Cause cause, const Killers& by = {}) {
  if (building.staked) {
    turn.set_built(Plot::near(turn.self().at, building.width).area(), false);
    tell_planner(turn, building, Reshaped::How::razed);
  }
  turn.send_far(service_id<Ledger>(turn.self().owner), Razed{cause, by.nearest, by.others});
  turn.die();
}

void announce(Turn& turn, const Building& building) {
  turn.send_far(service_id<Ledger>(turn.self().owner), Stands{building.type, turn.self().at, building.finished});
}

int32_t health_at_work(const BuildingBalance& type, int32_t work) {
  const int32_t foundation = std::max(type.health / 10, 1);
  return work >= type.ticks ? type.health : foundation + (type.health - foundation) * work / type.ticks;
}

// Returns the health gained.
int32_t take_toil(Turn& turn, Building& building, const BuildingBalance& type) {
  if (building.finished) return std::max(type.health / repairs_to_mend, 1);
  const int32_t before = health_at_work(type, building.work);
  building.work = static_cast<uint16_t>(std::min(building.work + toil_ticks, type.ticks));
  building.finished = building.work >= type.ticks;
  if (building.finished) announce(turn, building);
  return health_at_work(type, building.work) - before;
}

void shoot(Turn& turn, Building& building, const BuildingBalance& type) {
  const auto* foe = turn.nearest<Unit>(around(type.range).of_strangers(),
                                       [&](const Entity<Unit>& other) { return can_target(turn, other); });
  building.foe = foe == nullptr ? Id::none : foe->id;
  if (foe == nullptr) return;
  building.reload = static_cast<uint8_t>(type.reload);
  strike(turn, *foe, type.damage + own_realm(turn).attack, type.shot_speed);
}

}  // namespace

Building Building::fresh(const Settings& settings, uint8_t type, bool finished) {
  const BuildingBalance& stats = settings.buildings[type];
  return {.health = static_cast<uint16_t>(finished ? stats.health : health_at_work(stats, 0)),
          .type = type,
          .width = static_cast<uint8_t>(stats.width),
          .finished = finished};
}

void Building::step(Turn& turn) {
  const BuildingBalance& stats = turn.settings<Settings>().buildings[type];
  if (!staked) {
    staked = stake(turn, width, false);
    if (!staked) return tell_ledger_of_end(turn, *this, Razed::Cause::misplaced);
    announce(turn, *this);
    tell_planner(turn, *this, Reshaped::How::raised);
  }
  int32_t change = 0;
  for (const Mail& mail : turn.inbox()) {
    if (mail.as<PullDown>() != nullptr) return tell_ledger_of_end(turn, *this, Razed::Cause::pulled_down);
    change += mail.as<Toil>() != nullptr ? take_toil(turn, *this, stats)
                                         : -harm_from(turn, mail, stats.armour, stats.health, rotting);
  }
  health = static_cast<uint16_t>(std::clamp(health + change, 0, stats.health));
  if (health == 0) return tell_ledger_of_end(turn, *this, Razed::Cause::destroyed, fall(turn, stats.health));

  keep_rotting(turn, rotting);
  if (reload > 0) --reload;
  if (reload == 0 && finished && stats.damage > 0) shoot(turn, *this, stats);
  if (reload == 0) turn.sleep();
}

bool Building::wakes(View& view) const {
  const BuildingBalance& stats = view.settings<Settings>().buildings[type];
  return should_start_rotting(view, rotting) ||
         (finished && stats.damage > 0 &&
          view.any<Unit>(around(stats.range).of_strangers(),
                         [&](const Entity<Unit>& other) { return can_target(view, other); }));
}

void Building::removed(Turn& turn) const { tell_ledger_of_end(turn, *this, Razed::Cause::destroyed); }

Stowage Building::stowage(const Settings& settings) const {
  return {.room = static_cast<uint16_t>(finished && !settings.buildings[type].is_wall() ? 2 * width : 0)};
}

Look Building::look(const Settings& settings) const {
  const BuildingBalance& stats = settings.buildings[type];
  return {.kind = stats.name,
          .activity = finished ? "none" : "rising",
          .radius = tiles(width) / 2,
          .health = health,
          .most_health = stats.health,
          .target = foe,
          .striking = foe != Id::none && reload == stats.reload,
          .progress = static_cast<uint8_t>(finished ? 100 : std::min(work * 100 / std::max(stats.ticks, 1), 99))};
}

void Building::validate(Validator& check) const {
  check.index("type", type, check.settings<Settings>().buildings.size());
}

void Building::arrived(Arrival& arrival) {
  arrival.match_by_name(type, arrival.origin_settings<Settings>().buildings, arrival.settings<Settings>().buildings);
  require_ground(arrival, width);
  // It tells its ledger when it stakes its plot. One that comes with its map has its plot already.
  if (arrival.is_root()) staked = false;
  if (staked) arrival.send_far(service_id<Ledger>(arrival.self().owner), Stands{type, arrival.self().at, finished});
}

void Building::describe(Describe<Building>& building) {
  building.name("building");
  building.field("type", &Building::type).range(0, most_building_types - 1);
  building.field("width", &Building::width).range(1, widest_building);
  building.field("health", &Building::health).range(0, most_health);
  building.field("work", &Building::work).range(0, most_work);
  building.field("staked", &Building::staked);
  building.field("finished", &Building::finished);
  building.field("rotting", &Building::rotting);
  building.field("foe", &Building::foe);
  building.field("reload", &Building::reload).range(0, 63);
}

}  // namespace frontier
