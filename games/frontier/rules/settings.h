// What a world makes of the balance file, and what its scenario adds. Every client knows all of it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "frontier/rules/balance.h"

namespace frontier {

struct UnitType : UnitBalance {
  static void describe(Describe<UnitType>& type) { describe_unit_keys(type, 1); }
};

// Entities know their types by place in these lists, which hold the balance with its lengths in steps and its speeds
// in steps a tick.
struct Catalogue {
  Bounded<UnitType, most_unit_types> types;
  Bounded<BuildingBalance, most_building_types> buildings;
  Bounded<DepositBalance, most_deposit_types> deposits;
  Bounded<UpgradeBalance, most_upgrades> upgrades;
  Bounded<SpellBalance, most_spells> spells;
  RealmBalance realm;
  int32_t largest_radius = 0;

  // The type of an army's nth unit, mixed by the types' shares.
  uint8_t type_in_army(uint32_t nth) const;
  int32_t level_at(int32_t experience) const;
};

template <class List>
std::optional<uint8_t> number_named(const List& list, std::string_view name) {
  for (size_t number = 0; number < list.size(); ++number) {
    if (list[number].name == name) return static_cast<uint8_t>(number);
  }
  return std::nullopt;
}

enum class Scenario : uint8_t { frontier, battle, march, settled, match };
inline constexpr std::array<std::string_view, 5> scenario_names = {"frontier", "battle", "march", "settled", "match"};

enum class Victory : uint8_t { conquest, holy_sites, mission };
inline constexpr std::array<std::string_view, 3> victory_names = {"conquest", "holy_sites", "mission"};

enum class Difficulty : uint8_t { normal, easy, hard };
inline constexpr std::array<std::string_view, 3> difficulty_names = {"normal", "easy", "hard"};

struct Settings : Catalogue {
  Scenario scenario = Scenario::frontier;
  Point centre;                  // Open ground that every start is connected to.
  int32_t arena_radius = 0;      // In a battle, how far from the centre the armies form.
  std::vector<Point> homes;      // Of the scenario's first players, where it has few.
  std::vector<Point> starts;     // Those that the map's author marked.
  bool marked_deposits = false;  // The author placed them too, so the starts get none of their own.

  // In a match.
  Victory victory = Victory::conquest;
  std::vector<uint8_t> teams;            // Of each player, from the first.
  std::vector<Difficulty> difficulties;  // Likewise, for whenever the computer plays them.
  std::vector<Point> holy_sites;

  // The fallen are replaced, so that the load stays the same.
  bool is_workload() const { return scenario != Scenario::frontier && scenario != Scenario::match; }

  static void describe(Describe<Settings>& settings);
};

// An error starts with the path of the key at fault.
Result<Settings> settings_from(const Balance& balance);
// Keeps everything of the scenario's.
Result<Settings> rebalanced(Settings current, const Balance& balance);

}  // namespace frontier
