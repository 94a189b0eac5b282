// Bolts, rocks and stations.
#pragma once

#include <cstdint>

#include "drift/rules/messages.h"

namespace drift {

inline constexpr int64_t elasticity = unit_one / 2;
inline constexpr int32_t bolt_radius = metres(1) / 2;
inline constexpr int64_t largest_rock = metres(120);

struct Bolt {
  RigidBody body;
  Id ship = Id::none;
  int32_t damage = 0;
  uint16_t ticks_left = 0;

  void step(Turn& turn);
  bool wakes(View& /*view*/) const { return true; }
  Look look(const Settings& /*settings*/) const { return {.kind = "bolt"}; }

  static void arrived(Arrival& arrival);
  static void describe(Describe<Bolt>& bolt);
};

// Its ore grows back.
struct Rock {
  RigidBody body;
  uint8_t good = 0;
  int32_t ore = 0;

  void step(Turn& turn);
  bool wakes(View& /*view*/) const { return true; }
  Look look(const Settings& settings) const {
    return {.kind = "rock", .health = ore, .most_health = settings.rules.rock_ore, .variant = good};
  }

  void arrived(Arrival& arrival);
  static void describe(Describe<Rock>& rock);
};

struct Station {
  RigidBody body;
  uint8_t site = 0;

  void step(Turn& turn);
  bool wakes(View& /*view*/) const { return true; }
  Look look(const Settings& /*settings*/) const { return {.kind = "station", .variant = site}; }

  void arrived(Arrival& arrival);
  static void describe(Describe<Station>& station);
};

}  // namespace drift
