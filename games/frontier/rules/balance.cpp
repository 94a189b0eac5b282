#include "frontier/rules/balance.h"

namespace frontier {
namespace {

constexpr int32_t ticks_in_a_year = 365 * 24 * 3600 * ticks_per_second;

}  // namespace

void UnitBalance::describe(Describe<UnitBalance>& unit) { describe_unit_keys(unit, 100); }

void BuildingBalance::describe(Describe<BuildingBalance>& building) {
  building.field("name", &BuildingBalance::name).at_most(longest_name).required();
  building.field("health", &BuildingBalance::health).range(1, most_health).required();
  building.field("width", &BuildingBalance::width).range(1, widest_building).required();
  building.field("armour", &BuildingBalance::armour).range(0, 255);
  building.field("cost", &BuildingBalance::cost);
  building.field("ticks", &BuildingBalance::ticks).range(0, most_work);
  building.field("needs", &BuildingBalance::needs).at_most(longest_name);
  building.field("supply", &BuildingBalance::supply).range(0, 1000);
  building.field("depot", &BuildingBalance::depot);
  building.field("defence", &BuildingBalance::defence);
  building.field("damage", &BuildingBalance::damage).range(0, most_health);
  building.field("range", &BuildingBalance::range).range(0, reach_thousandths);
  building.field("reload", &BuildingBalance::reload).range(1, 63);
  building.field("shot_speed", &BuildingBalance::shot_speed).range(0, 100'000);
}

void DepositBalance::describe(Describe<DepositBalance>& deposit) {
  deposit.field("name", &DepositBalance::name).at_most(longest_name).required();
  deposit.field("resource", &DepositBalance::resource).choices(resource_names).required();
  deposit.field("amount", &DepositBalance::amount).range(1, most_in_deposit).required();
  deposit.field("workers", &DepositBalance::workers).range(1, most_shifts).required();
  deposit.field("load", &DepositBalance::load).range(1, 100).required();
  deposit.field("ticks", &DepositBalance::ticks).range(1, 255).required();
  deposit.field("at_home", &DepositBalance::at_home).range(0, 4);
}

void UpgradeBalance::describe(Describe<UpgradeBalance>& upgrade) {
  upgrade.field("name", &UpgradeBalance::name).at_most(longest_name).required();
  upgrade.field("studied_at", &UpgradeBalance::studied_at).at_most(longest_name).required();
  upgrade.field("needs", &UpgradeBalance::needs).at_most(longest_name);
  upgrade.field("cost", &UpgradeBalance::cost);
  upgrade.field("ticks", &UpgradeBalance::ticks).range(1, most_work).required();
  upgrade.field("attack", &UpgradeBalance::attack).range(0, 100);
  upgrade.field("armour", &UpgradeBalance::armour).range(0, 100);
  upgrade.field("load", &UpgradeBalance::load).range(0, 100);
}

void SpellBalance::describe(Describe<SpellBalance>& spell) {
  spell.field("name", &SpellBalance::name).at_most(longest_name).required();
  spell.field("effect", &SpellBalance::effect)
      .choices({"damage", "heal", "veil", "flood", "freeze", "burn"})
      .required();
  spell.field("radius", &SpellBalance::radius).range(0, reach_thousandths).required();
  spell.field("amount", &SpellBalance::amount).range(0, most_health);
  spell.field("pulses", &SpellBalance::pulses).range(1, 255);
  spell.field("speed", &SpellBalance::speed).range(0, longest_step * ticks_per_second * 1000 / steps_per_tile);
  spell.field("range", &SpellBalance::range).range(0, reach_thousandths);
  spell.field("mana", &SpellBalance::mana).range(0, 255);
  spell.field("level", &SpellBalance::level).range(1, most_level);
  spell.field("cooldown", &SpellBalance::cooldown).range(0, most_work);
  spell.field("land", &SpellBalance::land).choices({"none", "open", "water", "forest", "heights"});
  spell.field("land_tiles", &SpellBalance::land_tiles).range(1, 400);
}

void RealmBalance::describe(Describe<RealmBalance>& realm) {
  realm.field("goods", &RealmBalance::goods);
  realm.field("hall", &RealmBalance::hall).at_most(longest_name);
  realm.field("camp", &RealmBalance::camp).at_most(longest_name);
  realm.field("units", &RealmBalance::units).at_most(100);
  realm.field("most_supply", &RealmBalance::most_supply).range(1, 100'000);
  realm.field("experience", &RealmBalance::experience).range(1, 1000);
  realm.field("mana_ticks", &RealmBalance::mana_ticks).range(1, 1000);
  realm.field("capture_ticks", &RealmBalance::capture_ticks).range(1, most_work);
  realm.field("hold_ticks", &RealmBalance::hold_ticks).range(1, ticks_in_a_year);
  realm.field("shield_ticks", &RealmBalance::shield_ticks).range(0, ticks_in_a_year);
  // Attendance is taken once a minute.
  realm.field("abandon_ticks", &RealmBalance::abandon_ticks).range(120 * ticks_per_second, ticks_in_a_year);
  realm.field("rot_ticks", &RealmBalance::rot_ticks).range(1, ticks_in_a_year);
  realm.field("regrow_ticks", &RealmBalance::regrow_ticks).range(1, ticks_in_a_year);
  realm.field("hero_room", &RealmBalance::hero_room).range(0, 32);
  realm.field("pouch_room", &RealmBalance::pouch_room).range(0, 8);
  realm.field("satchel_room", &RealmBalance::satchel_room).range(0, 8);
  realm.field("sword_damage", &RealmBalance::sword_damage).range(0, 1000);
  realm.field("mail_armour", &RealmBalance::mail_armour).range(0, 1000);
  realm.field("cave_guards", &RealmBalance::cave_guards).range(0, 8);
}

void Balance::describe(Describe<Balance>& balance) {
  balance.name("balance");
  balance.field("version", &Balance::version).range(1, 1);
  balance.field("realm", &Balance::realm);
  balance.field("units", &Balance::units).at_most(most_unit_types).required();
  balance.field("buildings", &Balance::buildings).at_most(most_building_types);
  balance.field("deposits", &Balance::deposits).at_most(most_deposit_types);
  balance.field("upgrades", &Balance::upgrades).at_most(most_upgrades);
  balance.field("spells", &Balance::spells).at_most(most_spells);
}

}  // namespace frontier
