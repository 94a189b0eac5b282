// A hurled stone, a hero's ability or a nature power. It flies to its mark if it has a speed, then acts once a second.
#pragma once

#include <cstdint>

#include "frontier/rules/settings.h"

namespace frontier {

// One pulse touches at most this many units and this many buildings, the nearest first.
inline constexpr size_t most_units_touched = 48;
inline constexpr size_t most_buildings_touched = 12;
// A veil outlasts the time between pulses.
inline constexpr uint8_t veil_ticks = 15;

struct Mend {
  uint16_t health = 0;

  static void describe(Describe<Mend>& mend);
};

struct Veil {
  static void describe(Describe<Veil>& veil) { veil.name("veil"); }
};

struct Spell {
  Point mark;
  uint16_t amount = 0;
  uint16_t amount_to_buildings = 0;
  uint8_t type = 0;
  uint8_t radius_tiles = 0;  // Of the ground that it changed, and must change back.
  uint8_t pulses = 0;        // So far.
  uint8_t pulse_in = 0;

  // `percent` scales its amount.
  static Spell fresh(const Settings& settings, uint8_t type, Point mark, int32_t percent = 100);
  // From an entity that is within reach of the mark.
  void launch(Turn& turn) const;

  void step(Turn& turn);
  static bool wakes(View& /*view*/) { return true; }
  void removed(Turn& turn) const;
  Look look(const Settings& settings) const;
  void validate(Validator& check) const;
  void arrived(Arrival& arrival);
  static void describe(Describe<Spell>& spell);
};

}  // namespace frontier
