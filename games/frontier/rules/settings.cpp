#include "frontier/rules/settings.h"

namespace frontier {
namespace {

constexpr int32_t fastest_steps = 127;
constexpr int32_t widest_radius = 1400;
constexpr int32_t reach_thousandths = reach * 1000 / steps_per_tile;

int32_t steps_of(int32_t thousandths) { return (thousandths * steps_per_tile + 500) / 1000; }

}  // namespace

void UnitBalance::describe(Describe<UnitBalance>& unit) {
  unit.field("name", &UnitBalance::name).at_most(32).required();
  unit.field("health", &UnitBalance::health).range(1, most_health).required();
  unit.field("speed", &UnitBalance::speed).range(200, 4900).required();
  unit.field("size", &UnitBalance::size).range(1, max_unit_size);
  unit.field("radius", &UnitBalance::radius).range(100, widest_radius).required();
  unit.field("damage", &UnitBalance::damage).range(0, most_health).required();
  unit.field("range", &UnitBalance::range).range(100, reach_thousandths).required();
  unit.field("reload", &UnitBalance::reload).range(1, 63).required();
  unit.field("alertness", &UnitBalance::alertness).range(0, reach_thousandths);
  unit.field("share", &UnitBalance::share).range(0, 100);
}

void Balance::describe(Describe<Balance>& balance) {
  balance.name("balance");
  balance.field("version", &Balance::version).range(1, 1);
  balance.field("units", &Balance::units).at_most(most_unit_types).required();
}

void UnitType::describe(Describe<UnitType>& type) {
  type.field("health", &UnitType::health).range(0, most_health);
  type.field("speed", &UnitType::speed).range(0, fastest_steps);
  type.field("size", &UnitType::size).range(0, max_unit_size);
  type.field("radius", &UnitType::radius).range(0, steps_of(widest_radius));
  type.field("damage", &UnitType::damage).range(0, most_health);
  type.field("range", &UnitType::range).range(0, reach);
  type.field("reload", &UnitType::reload).range(0, 63);
  type.field("alertness", &UnitType::alertness).range(0, reach);
  type.field("share", &UnitType::share).range(0, 100);
}

void Settings::describe(Describe<Settings>& settings) {
  settings.name("settings");
  settings.field("types", &Settings::types);
  settings.field("names", &Settings::names).at_most(most_unit_types);
  settings.field("largest_radius", &Settings::largest_radius).range(0, steps_of(widest_radius));
  settings.field("scenario", &Settings::scenario).choices(scenario_names);
  settings.field("centre", &Settings::centre);
  settings.field("arena_radius", &Settings::arena_radius).range(0, tiles(max_world_tiles));
  settings.field("homes", &Settings::homes);
  settings.field("starts", &Settings::starts);
}

uint8_t Settings::type_in_army(uint32_t nth) const {
  uint32_t total = 0;
  for (const UnitType& type : types) total += static_cast<uint32_t>(type.share);
  // A stride that shares no factor with any total deals the types out like cards, instead of in blocks.
  auto place = static_cast<int32_t>(uint64_t{nth} * 1613 % std::max(total, 1U));
  for (size_t type = 0; type < types.size(); ++type) {
    place -= types[type].share;
    if (place < 0) return static_cast<uint8_t>(type);
  }
  return 0;
}

Result<Settings> settings_from(const Balance& balance) {
  if (balance.units.empty()) return Error{"the balance has no [[units]]"};
  Settings settings;
  for (const UnitBalance& unit : balance.units) {
    if (std::ranges::count(balance.units, unit.name, &UnitBalance::name) != 1) {
      return Error{"the balance has two units named \"" + unit.name + "\""};
    }
    settings.names.push_back(unit.name);
    settings.types.push_back({unit.health, steps_of(unit.speed) / ticks_per_second, unit.size, steps_of(unit.radius),
                              unit.damage, steps_of(unit.range), unit.reload, steps_of(unit.alertness), unit.share});
    settings.largest_radius = std::max(settings.largest_radius, settings.types.back().radius);
  }
  return settings;
}

}  // namespace frontier
