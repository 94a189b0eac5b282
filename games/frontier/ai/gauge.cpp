#include "frontier/ai/gauge.h"

#include "frontier/rules/economy/deposit.h"

namespace frontier {
namespace {

int32_t strength_from(int32_t health, int32_t damage, int32_t reload, bool from_afar) {
  const int64_t product = int64_t{health} * damage * ticks_per_second * (from_afar ? 2 : 1) / reload;
  return static_cast<int32_t>(floor_sqrt(static_cast<uint64_t>(product)));
}

}  // namespace

int32_t strength_of(const UnitType& type, int32_t health) {
  return strength_from(health, type.damage, type.reload, type.range > tiles(2));
}

int32_t strength_of(const Settings& settings, const Unit& unit) {
  const UnitType& type = settings.types[unit.type];
  return type.role == Role::worker ? 0 : strength_of(type, unit.health);
}

int32_t strength_of(const Settings& settings, const Building& building) {
  const BuildingBalance& type = settings.buildings[building.type];
  return building.finished ? strength_from(building.health, type.damage, type.reload, true) : 0;
}

Reading gauge(const Survey& survey, Found found) {
  const auto& settings = survey.settings<Settings>();
  if (const auto* unit = found.as<Unit>())
    return {.strength = strength_of(settings, unit->state), .fighting = unit->state.engaged};
  if (const auto* building = found.as<Building>()) {
    return {.strength = strength_of(settings, building->state),
            .works = settings.buildings[building->state.type].is_wall() ? 0 : 1,
            .fighting = building->state.foe != Id::none};
  }
  const auto* deposit = found.as<Deposit>();
  return {.wealth = deposit != nullptr ? deposit->state.amount : 0};
}

}  // namespace frontier
