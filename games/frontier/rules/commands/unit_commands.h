// What a Frontier player can order of their units. With `queue`, an order waits until the units have finished those
// before it.
#pragma once

#include <string>
#include <vector>

#include "frontier/rules/economy/plot.h"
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

// Carry loads from a deposit to the nearest depot, and go on to its like nearby when it is spent.
struct Gather : Command {
  Id target = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Gather>& gather);
};

// Pay for a building and lay its foundation at once, on the whole tiles whose centre is nearest; then raise it.
struct Build : Command {
  std::string kind;
  Point at;

  void check(Referee& referee) const;
  static void describe(Describe<Build>& build);
};

// Why the player cannot build on this plot, or nothing.
std::string validate_plot(const Survey& survey, Player player, const Plot& plot);

// Help to raise a building of one's own or an ally's, or mend it.
struct Repair : Command {
  Id target = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Repair>& repair);
};

// The first of the units that can use the ability walks into range and does.
struct Cast : Command {
  std::string ability;
  Point at;

  void check(Referee& referee) const;
  static void describe(Describe<Cast>& cast);
};

// The first hero among the units walks to an item on the ground, and picks it up.
struct Take : Command {
  Id target = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Take>& take);
};

// Garrison one's own building, or go through a cave's mouth or its exit.
struct Enter : Command {
  Id target = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Enter>& enter);
};

// Come out of a building.
struct Leave {
  std::vector<Id> units;

  void check(Referee& referee) const;
  static void describe(Describe<Leave>& leave);
};

struct Stop : Command {
  void check(Referee& referee) const;
  static void describe(Describe<Stop>& stop);
};

}  // namespace frontier
