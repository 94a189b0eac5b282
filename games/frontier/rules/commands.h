// What a Frontier player can order. With `queue`, an order waits until the units have finished those before it.
#pragma once

#include <vector>

#include "frontier/rules/settings.h"
#include "myriad/game.h"

namespace frontier {

// The farthest that an escort may keep from its leader, who must stay within its reach.
inline constexpr int32_t farthest_escort = tiles(5);

struct Command {
  std::vector<Id> units;
  bool queue = false;
};

// Walk there, ignoring everyone.
struct Move : Command {
  Point to;

  void check(Referee& referee) const;
  static void describe(Describe<Move>& move);
};

// Walk there, fighting whoever is met.
struct AttackMove : Command {
  Point to;

  void check(Referee& referee) const;
  static void describe(Describe<AttackMove>& move);
};

// Attack-move there and back, until told otherwise.
struct Patrol : Command {
  Point to;

  void check(Referee& referee) const;
  static void describe(Describe<Patrol>& patrol);
};

struct Attack : Command {
  Id target = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Attack>& attack);
};

struct Follow : Command {
  Id leader = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Follow>& follow);
};

// Keep at an offset from the leader.
struct Escort : Command {
  Id leader = Id::none;
  Point offset;

  void check(Referee& referee) const;
  static void describe(Describe<Escort>& escort);
};

struct Stop : Command {
  void check(Referee& referee) const;
  static void describe(Describe<Stop>& stop);
};

}  // namespace frontier
