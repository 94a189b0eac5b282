#include "frontier/rules/settings.h"

namespace frontier {
namespace {

constexpr int32_t steps_of(int32_t thousandths) { return (thousandths * steps_per_tile + 500) / 1000; }

// Zero stays zero, and nothing else becomes it.
int32_t steps_a_tick(int32_t speed) { return speed == 0 ? 0 : std::max(steps_of(speed) / ticks_per_second, 1); }

// Keeps the first fault that it finds among a balance's names.
class NameChecker {
 public:
  const std::optional<Error>& fault() const { return fault_; }

  template <class Entry, class Check>
  void each(std::string_view table, const std::vector<Entry>& entries, Check check) {
    for (size_t number = 0; number < entries.size(); ++number) {
      path_ = std::string(table) + "[" + std::to_string(number) + "]";
      if (entries[number].name.empty()) remember_enemy("name", "it is empty");
      if (std::ranges::count(names_, entries[number].name) != 0)
        remember_enemy("name", "something else is already named \"" + entries[number].name + "\"");
      names_.push_back(entries[number].name);
      check(entries[number]);
    }
    path_ = "realm";
  }

  template <class Entry>
  void refers(std::string_view key, const std::string& name, std::string_view table,
              const std::vector<Entry>& entries) {
    if (!number_named(entries, name))
      remember_enemy(key, "there is no \"" + name + "\" among the [[" + std::string(table) + "]]");
  }
  template <class Entry>
  void may_refer(std::string_view key, const std::string& name, std::string_view table,
                 const std::vector<Entry>& entries) {
    if (!name.empty()) refers(key, name, table, entries);
  }

 private:
  void remember_enemy(std::string_view key, const std::string& reason) {
    if (!fault_) fault_ = Error{path_ + "." + std::string(key) + ": " + reason};
  }

  std::string path_;
  std::vector<std::string> names_;
  std::optional<Error> fault_;
};

std::optional<Error> first_bad_name(const Balance& balance) {
  NameChecker names;
  names.each("units", balance.units, [&](const UnitBalance& unit) {
    names.may_refer("trained_at", unit.trained_at, "buildings", balance.buildings);
    names.may_refer("hurls", unit.hurls, "spells", balance.spells);
    for (const std::string& ability : unit.abilities) names.refers("abilities", ability, "spells", balance.spells);
  });
  names.each("buildings", balance.buildings, [&](const BuildingBalance& building) {
    names.may_refer("needs", building.needs, "buildings", balance.buildings);
  });
  names.each("upgrades", balance.upgrades, [&](const UpgradeBalance& upgrade) {
    names.refers("studied_at", upgrade.studied_at, "buildings", balance.buildings);
    names.may_refer("needs", upgrade.needs, "upgrades", balance.upgrades);
  });
  names.each("deposits", balance.deposits, [](const DepositBalance& /*deposit*/) {});
  names.each("spells", balance.spells, [](const SpellBalance& /*spell*/) {});
  names.may_refer("hall", balance.realm.hall, "buildings", balance.buildings);
  names.may_refer("camp", balance.realm.camp, "buildings", balance.buildings);
  for (const std::string& unit : balance.realm.units) names.refers("units", unit, "units", balance.units);
  return names.fault();
}

template <class List>
bool starts_alike(const List& before, const List& after) {
  return before.size() <= after.size() && std::equal(before.begin(), before.end(), after.begin(),
                                                     [](const auto& a, const auto& b) { return a.name == b.name; });
}

}  // namespace

void Settings::describe(Describe<Settings>& settings) {
  settings.name("settings");
  settings.field("units", &Catalogue::types);
  settings.field("buildings", &Catalogue::buildings);
  settings.field("deposits", &Catalogue::deposits);
  settings.field("upgrades", &Catalogue::upgrades);
  settings.field("spells", &Catalogue::spells);
  settings.field("realm", &Catalogue::realm);
  settings.field("largest_radius", &Catalogue::largest_radius).range(0, steps_of(1400));
  settings.field("scenario", &Settings::scenario).choices(scenario_names);
  settings.field("centre", &Settings::centre);
  settings.field("arena_radius", &Settings::arena_radius).range(0, tiles(max_world_tiles));
  settings.field("homes", &Settings::homes);
  settings.field("starts", &Settings::starts);
  settings.field("marked_deposits", &Settings::marked_deposits);
  settings.field("victory", &Settings::victory).choices(victory_names);
  settings.field("teams", &Settings::teams);
  settings.field("difficulties", &Settings::difficulties).choices(difficulty_names);
  settings.field("holy_sites", &Settings::holy_sites);
}

uint8_t Catalogue::type_in_army(uint32_t nth) const {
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

int32_t Catalogue::level_at(int32_t experience) const {
  int32_t level = 1;
  for (; level < most_level && experience >= level * realm.experience; ++level) experience -= level * realm.experience;
  return level;
}

Result<Settings> settings_from(const Balance& balance) {
  if (balance.units.empty()) return Error{"units: there are none"};
  if (auto fault = first_bad_name(balance)) return *fault;
  Settings settings;
  settings.realm = balance.realm;
  for (const UnitBalance& unit : balance.units) {
    UnitType type = {unit};
    for (int32_t* length : {&type.radius, &type.range, &type.alertness}) *length = steps_of(*length);
    for (int32_t* speed : {&type.speed, &type.shot_speed}) *speed = steps_a_tick(*speed);
    settings.types.push_back(type);
    settings.largest_radius = std::max(settings.largest_radius, type.radius);
  }
  for (BuildingBalance building : balance.buildings) {
    building.range = steps_of(building.range);
    building.shot_speed = steps_a_tick(building.shot_speed);
    settings.buildings.push_back(building);
  }
  for (SpellBalance spell : balance.spells) {
    for (int32_t* length : {&spell.radius, &spell.range}) *length = steps_of(*length);
    spell.speed = steps_a_tick(spell.speed);
    settings.spells.push_back(spell);
  }
  for (const DepositBalance& deposit : balance.deposits) settings.deposits.push_back(deposit);
  for (const UpgradeBalance& upgrade : balance.upgrades) settings.upgrades.push_back(upgrade);
  return settings;
}

Result<Settings> rebalanced(Settings current, const Balance& balance) {
  const Result<Settings> changed = settings_from(balance);
  if (!changed) return Error{changed.error()};
  if (!starts_alike(current.types, changed->types) || !starts_alike(current.buildings, changed->buildings) ||
      !starts_alike(current.deposits, changed->deposits) || !starts_alike(current.upgrades, changed->upgrades) ||
      !starts_alike(current.spells, changed->spells)) {
    return Error{
        "a running world must keep its units, buildings, deposits, upgrades and spells in their order; add new ones at "
        "the end"};
  }
  static_cast<Catalogue&>(current) = static_cast<const Catalogue&>(*changed);
  return current;
}

}  // namespace frontier
