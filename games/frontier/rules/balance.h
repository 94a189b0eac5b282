// What the balance file holds, in the file's measures. balance.toml explains each key.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frontier/rules/constants.h"
#include "frontier/rules/economy/goods.h"

namespace frontier {

inline constexpr size_t most_unit_types = 16;
inline constexpr size_t most_building_types = 16;
inline constexpr size_t most_deposit_types = 8;
inline constexpr size_t most_upgrades = 32;
inline constexpr size_t most_spells = 32;
inline constexpr size_t most_abilities = 4;
inline constexpr size_t longest_name = 32;
inline constexpr int32_t most_health = 4095;
inline constexpr int32_t most_unit_supply = 100;
inline constexpr int32_t widest_building = 4;
inline constexpr int32_t most_shifts = 8;
inline constexpr int32_t most_work = 60'000;
inline constexpr int32_t most_in_deposit = 1'000'000;

enum class Role : uint8_t { none, worker, infantry, ranged, cavalry, siege, hero, building };
inline constexpr std::array<std::string_view, 8> role_names = {"none",    "worker", "infantry", "ranged",
                                                               "cavalry", "siege",  "hero",     "building"};
enum class Effect : uint8_t { damage, heal, veil, flood, freeze, burn };
// What must lie round a holy site for it to grant a power.
enum class Land : uint8_t { none, open, water, forest, heights };

struct UnitBalance {
  std::string name;
  int32_t health = 1;
  int32_t speed = 200;
  int32_t size = 1;
  int32_t radius = 100;
  int32_t damage = 0;
  int32_t range = 100;
  int32_t reload = 1;
  int32_t alertness = 0;
  int32_t share = 0;
  Role role = Role::infantry;
  Role beats = Role::none;
  int32_t bonus = 0;
  int32_t armour = 0;
  int32_t shot_speed = 0;
  int32_t mana = 0;
  Goods cost;
  int32_t ticks = 1;
  int32_t supply = 1;
  std::string trained_at;
  std::string hurls;
  std::vector<std::string> abilities;

  static void describe(Describe<UnitBalance>& unit);
};

struct BuildingBalance {
  std::string name;
  int32_t health = 1;
  int32_t width = 1;
  int32_t armour = 0;
  Goods cost;
  int32_t ticks = 0;
  std::string needs;
  int32_t supply = 0;
  bool depot = false;
  bool defence = false;
  int32_t damage = 0;
  int32_t range = 0;
  int32_t reload = 1;
  int32_t shot_speed = 0;

  bool is_wall() const { return defence && damage == 0; }

  static void describe(Describe<BuildingBalance>& building);
};

struct DepositBalance {
  std::string name;
  Resource resource = Resource::food;
  int32_t amount = 1;
  int32_t workers = 1;
  int32_t load = 1;
  int32_t ticks = 1;
  int32_t at_home = 0;

  static void describe(Describe<DepositBalance>& deposit);
};

struct UpgradeBalance {
  std::string name;
  std::string studied_at;
  std::string needs;
  Goods cost;
  int32_t ticks = 1;
  int32_t attack = 0;
  int32_t armour = 0;
  int32_t load = 0;

  static void describe(Describe<UpgradeBalance>& upgrade);
};

struct SpellBalance {
  std::string name;
  Effect effect = Effect::damage;
  int32_t radius = 0;
  int32_t amount = 0;
  int32_t pulses = 1;
  int32_t speed = 0;
  int32_t range = 0;
  int32_t mana = 0;
  int32_t level = 1;
  int32_t cooldown = 0;
  Land land = Land::none;
  int32_t land_tiles = 1;

  static void describe(Describe<SpellBalance>& spell);
};

struct RealmBalance {
  Goods goods;
  std::string hall;
  std::string camp;
  std::vector<std::string> units;
  int32_t most_supply = 500;
  int32_t experience = 100;
  int32_t mana_ticks = 8;
  int32_t capture_ticks = 100;
  int32_t hold_ticks = 3000;
  int32_t shield_ticks = 0;
  int32_t abandon_ticks = 6'048'000;
  int32_t rot_ticks = 600;
  int32_t regrow_ticks = 6000;
  uint16_t hero_room = 6;
  uint16_t pouch_room = 2;
  uint16_t satchel_room = 6;
  int32_t sword_damage = 6;
  int32_t mail_armour = 3;
  int32_t cave_guards = 2;

  static void describe(Describe<RealmBalance>& realm);
};

struct Balance {
  int32_t version = 1;
  RealmBalance realm;
  std::vector<UnitBalance> units;
  std::vector<BuildingBalance> buildings;
  std::vector<DepositBalance> deposits;
  std::vector<UpgradeBalance> upgrades;
  std::vector<SpellBalance> spells;

  static void describe(Describe<Balance>& balance);
};

// A unit's keys. Its type in a world has the same ones, but in smaller measures, so their least values are lower.
template <class Record>
void describe_unit_keys(Describe<Record>& unit, int32_t least_length) {
  unit.field("name", &UnitBalance::name).at_most(longest_name).required();
  unit.field("health", &UnitBalance::health).range(1, most_health).required();
  unit.field("speed", &UnitBalance::speed).range(2 * least_length, 4900).required();
  unit.field("size", &UnitBalance::size).range(1, max_unit_size);
  unit.field("radius", &UnitBalance::radius).range(least_length, 1400).required();
  unit.field("damage", &UnitBalance::damage).range(0, most_health).required();
  unit.field("range", &UnitBalance::range).range(least_length, reach_thousandths).required();
  unit.field("reload", &UnitBalance::reload).range(1, 63).required();
  unit.field("alertness", &UnitBalance::alertness).range(0, reach_thousandths);
  unit.field("share", &UnitBalance::share).range(0, 100);
  unit.field("role", &UnitBalance::role).choices(role_names);
  unit.field("beats", &UnitBalance::beats).choices(role_names);
  unit.field("bonus", &UnitBalance::bonus).range(0, 1000);
  unit.field("armour", &UnitBalance::armour).range(0, 255);
  unit.field("shot_speed", &UnitBalance::shot_speed).range(0, 100'000);
  unit.field("mana", &UnitBalance::mana).range(0, 255);
  unit.field("cost", &UnitBalance::cost);
  unit.field("ticks", &UnitBalance::ticks).range(1, most_work);
  unit.field("supply", &UnitBalance::supply).range(1, most_unit_supply);
  unit.field("trained_at", &UnitBalance::trained_at).at_most(longest_name);
  unit.field("hurls", &UnitBalance::hurls).at_most(longest_name);
  unit.field("abilities", &UnitBalance::abilities).at_most(most_abilities);
}

}  // namespace frontier
