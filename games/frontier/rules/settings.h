// The numbers that Frontier's rules run on: its constants, its balance file, and what a world makes of that file.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "myriad/rules.h"

namespace frontier {

using namespace myriad;  // NOLINT(google-build-using-namespace): the engine's words are the game's words.

inline constexpr int32_t ticks_per_second = 10;
inline constexpr int32_t reach = tiles(7);
inline constexpr int32_t longest_step = steps_per_tile * 5 / 8;
inline constexpr int32_t sight = tiles(9);
inline constexpr uint32_t far_delay = 2;
inline constexpr size_t most_unit_types = 16;
inline constexpr int32_t most_health = 4095;

// One [[units]] table of the balance file, in the file's measures.
struct UnitBalance {
  std::string name;
  int32_t health = 1;
  int32_t speed = 200;
  int32_t size = 1;
  int32_t radius = 100;
  int32_t damage = 0;
  int32_t range = 0;
  int32_t reload = 1;
  int32_t alertness = 0;
  int32_t share = 0;

  static void describe(Describe<UnitBalance>& unit);
};

struct Balance {
  int32_t version = 1;
  std::vector<UnitBalance> units;

  static void describe(Describe<Balance>& balance);
};

// The same in steps and ticks.
struct UnitType {
  int32_t health = 0;
  int32_t speed = 0;
  int32_t size = 0;
  int32_t radius = 0;
  int32_t damage = 0;
  int32_t range = 0;
  int32_t reload = 0;
  int32_t alertness = 0;
  int32_t share = 0;

  static void describe(Describe<UnitType>& type);
};

enum class Scenario : uint8_t { frontier, battle, march, settled };
inline constexpr std::array<std::string_view, 4> scenario_names = {"frontier", "battle", "march", "settled"};

struct Settings {
  Bounded<UnitType, most_unit_types> types;
  std::vector<std::string> names;
  int32_t largest_radius = 0;

  Scenario scenario = Scenario::frontier;
  Point centre;               // Open ground that every start is connected to.
  int32_t arena_radius = 0;   // In a battle, how far from the centre the armies form.
  std::vector<Point> homes;   // Of the scenario's first players, where it has few.
  std::vector<Point> starts;  // Those that the map's author marked.

  // The type of an army's nth unit, mixed by the types' shares.
  uint8_t type_in_army(uint32_t nth) const;

  static void describe(Describe<Settings>& settings);
};

Result<Settings> settings_from(const Balance& balance);

}  // namespace frontier
