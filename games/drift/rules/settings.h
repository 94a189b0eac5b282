// The balance as it is written, and as the rules read it once its names have become numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "drift/rules/units.h"
#include "myriad/game.h"

namespace drift {

inline constexpr size_t most_goods = 8;
inline constexpr size_t most_hulls = 32;
inline constexpr size_t most_sites = 32;
inline constexpr size_t most_ships = 200;  // For one owner.
inline constexpr uint8_t no_site = most_sites;
inline constexpr int32_t most_tonnes = 1'000'000;
inline constexpr int32_t most_damage = 10'000;
inline constexpr int64_t richest = int64_t{1} << 50;
inline constexpr int64_t station_radius = metres(400);

enum class Duty : uint8_t {
  manual,
  hold,
  mine,
  escort,
  patrol,
  defend,
  dock,
  travel,
  attack,
  approach,
  undock,
  salvage
};
inline constexpr std::array<std::string_view, 12> duty_names = {"manual", "hold",     "mine",   "escort",
                                                                "patrol", "defend",   "dock",   "travel",
                                                                "attack", "approach", "undock", "salvage"};

struct Hull {
  std::string name;
  int32_t radius = 0;
  int32_t tonnes = 0;
  int32_t health = 0;
  int32_t thrust = 0;
  int32_t turn = 0;
  int32_t speed = 0;
  int32_t hold = 0;
  int32_t damage = 0;
  int32_t reload_ticks = 1;
  int32_t mining = 0;
  int32_t price = 0;  // With none, it is not for sale.
  int32_t bounty = 0;
  bool bays = false;  // Its hold takes other ships, by their tonnes.

  static void describe(Describe<Hull>& hull);
};

struct Good {
  std::string name;
  int32_t price = 0;

  static void describe(Describe<Good>& good);
};

struct Rules {
  int32_t bolt_speed = 0;
  int32_t gun_range = 0;
  int32_t beam_range = 0;
  int32_t dock_range = 0;
  int32_t dock_speed = 0;
  int32_t rock_ore = 0;
  int32_t cruise_seconds = 0;
  int32_t replace_seconds = 0;
  int32_t belt_metres = 0;

  static void describe(Describe<Rules>& rules);
};

struct Balance {
  struct Start {
    std::string site;
    int32_t credits = 0;
    std::vector<std::string> ships;

    static void describe(Describe<Start>& start);
  };
  struct Orbiter {
    std::string name;
    std::string parent;
    int64_t orbit_km = 0;
    int32_t phase_degrees = 0;
    int32_t tilt_degrees = 0;
  };
  struct Globe : Orbiter {
    std::string kind;
    int64_t radius_km = 0;
    int64_t gravity = 0;
    int64_t influence_km = 0;

    static void describe(Describe<Globe>& globe);
  };
  struct Place : Orbiter {
    bool station = false;
    std::string makes;
    std::string needs;
    int32_t rocks = 0;
    std::string ore;

    static void describe(Describe<Place>& place);
  };
  struct Wing {
    std::string hull;
    int32_t count = 0;
    Duty duty = Duty::defend;
    std::string site;

    static void describe(Describe<Wing>& wing);
  };
  struct Power {
    std::string name;
    bool pirate = false;
    int32_t dues = 0;
    std::vector<Wing> wings;

    static void describe(Describe<Power>& power);
  };

  Start start;
  Rules rules;
  std::vector<Good> goods;
  std::vector<Hull> hulls;
  std::vector<Globe> celestials;
  std::vector<Place> sites;
  std::vector<Power> factions;
  int32_t version = 1;

  static void describe(Describe<Balance>& balance);
};

struct Site {
  std::string name;
  uint8_t celestial = 0;
  bool station = false;
  uint8_t depot = 0;  // The nearest site with a station.
  uint8_t makes = most_goods;
  uint8_t needs = most_goods;
  int32_t rocks = 0;
  uint8_t ore = 0;

  static void describe(Describe<Site>& site);
};

struct Faction {
  std::string name;
  bool pirate = false;
  int32_t dues = 0;

  static void describe(Describe<Faction>& faction);
};

struct Settings {
  std::vector<Celestial> celestials;  // The sites come last, in their order.
  std::vector<Site> sites;
  std::vector<Good> goods;
  std::vector<Hull> hulls;
  std::vector<Faction> factions;  // Players 1 and up.
  Rules rules;
  uint8_t home = 0;
  int32_t first_credits = 0;
  std::vector<uint8_t> first_ships;
  bool free_for_all = false;

  uint8_t site_in(uint8_t frame) const {
    const size_t first = celestials.size() - sites.size();
    return frame >= first && frame < celestials.size() ? static_cast<uint8_t>(frame - first) : no_site;
  }
  bool is_pirate(Player player) const { return player - 1 < factions.size() && factions[player - 1].pirate; }
  bool are_enemies(Player a, Player b) const { return a != b && (free_for_all || is_pirate(a) != is_pirate(b)); }

  static void describe(Describe<Settings>& settings);
};

// An error starts with the path of the key at fault.
Result<Settings> settings_from(const Balance& balance);
// Numbers may change while a world runs. What the world is made of, and where, may not.
Result<Settings> rebalanced(const Settings& current, const Balance& balance);

template <class Entry>
std::optional<uint8_t> number_named(const std::vector<Entry>& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Entry::name);
  return found == table.end() ? std::nullopt : std::optional(static_cast<uint8_t>(found - table.begin()));
}

}  // namespace drift
