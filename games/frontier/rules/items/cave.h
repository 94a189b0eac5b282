// A cave's mouth keeps a map, which it generates when someone knocks and closes once it is deserted. The way out is the
// same kind of entity.
#pragma once

#include <cstdint>

#include "frontier/rules/settings.h"

namespace frontier {

inline constexpr int32_t cave_width = 2;
inline constexpr int32_t cave_tiles = 48;
inline constexpr uint32_t ticks_between_cave_checks = 300;

// From a unit that wants to go through. It knocks until it has.
struct Knock {
  // Only a second knock lets it in. The first may open the cave, so a quicker way in would show that one is in use.
  bool again = false;

  static void describe(Describe<Knock>& knock) {
    knock.name("knock");
    knock.sent_by({Sender::entity});
    knock.field("again", &Knock::again);
  }
};

struct Cave {
  Tick hoard_at = 0;  // When it next has treasure.
  Point leads_to;
  bool open = false;
  bool opening = false;
  bool watching = false;  // Its timer is set.
  bool is_exit = false;
  bool knocked = false;  // Since the last check, so it stays open for the second knock.

  void step(Turn& turn);
  static bool wakes(View& /*view*/) { return false; }
  static Stowage stowage(const Settings& /*settings*/) { return {}; }
  Look look(const Settings& settings) const;
  void arrived(Arrival& arrival);
  static void describe(Describe<Cave>& cave);
};

}  // namespace frontier
