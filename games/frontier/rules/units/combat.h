// What units, buildings and spells share about dealing and taking harm.
#pragma once

#include <cstdint>

#include "frontier/rules/economy/realm.h"
#include "frontier/rules/units/unit.h"

namespace frontier {

// Within this, a veil hides nothing. It is what the engine allows a viewer.
inline constexpr int32_t sight_through_veil = sight / 4;

struct Strike {
  uint16_t damage = 0;
  uint8_t flight = 0;  // Ticks until the shot arrives. Its target holds it as a timer, so it outlives its shooter.

  static void describe(Describe<Strike>& strike);
};

// To a hero, from something that died nearby.
struct Slain {
  uint16_t experience = 0;

  static void describe(Describe<Slain>& slain);
};

// The timer of something whose realm is abandoned.
struct Rot {
  static void describe(Describe<Rot>& rot) { rot.name("rot"); }
};

inline bool shows_at(const Unit& unit, Point gap) { return unit.veiled == 0 || within(gap, {}, sight_through_veil); }

inline bool can_target(const View& view, const Entity<Unit>& other) {
  return is_hostile(view, other) && shows_at(other.state, other.at - view.self().at);
}

// Null unless it is within reach, and a friend or not hidden by a veil.
inline const Entity<Unit>* find_in_sight(View& view, Id id) {
  const auto* unit = view.find<Unit>(id);
  return unit != nullptr && (shows_at(unit->state, unit->at - view.self().at) || is_friend(view, *unit)) ? unit
                                                                                                         : nullptr;
}

// A `shot_speed` of zero is a blow.
void strike(Turn& turn, const Head& target, int32_t damage, int32_t shot_speed);

// What this message takes from the health of something with this armour: a strike that has arrived, or rot.
int32_t harm_from(Turn& turn, const Mail& mail, int32_t armour, int32_t full_health, bool& rotting);

inline bool should_start_rotting(const View& view, bool rotting) { return !rotting && own_realm(view).abandoned; }
void start_rotting(Turn& turn, bool& rotting);
inline void keep_rotting(Turn& turn, bool& rotting) {
  if (should_start_rotting(turn, rotting)) start_rotting(turn, rotting);
}

// Dies, and rewards each enemy's nearest hero that sees it.
Killers fall(Turn& turn, int32_t full_health, bool veiled = false);

}  // namespace frontier
