// What a Frontier player can order of their buildings and of their realm as a whole.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "frontier/rules/economy/stewardship.h"
#include "frontier/rules/settings.h"
#include "myriad/game.h"

namespace frontier {

// Queues a unit or an upgrade.
struct Train {
  Id building = Id::none;
  std::string kind;

  void check(Referee& referee) const;
  static void describe(Describe<Train>& train);
};

// Takes something out of a queue, counting from 0, and refunds it.
struct Cancel {
  Id building = Id::none;
  uint32_t place = 0;

  void check(Referee& referee) const;
  static void describe(Describe<Cancel>& cancel);
};

// Where new units go. On a deposit, new workers gather there.
struct Rally {
  Id building = Id::none;
  Point to;

  void check(Referee& referee) const;
  static void describe(Describe<Rally>& rally);
};

// One that is unfinished refunds half its cost.
struct Demolish {
  Id building = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Demolish>& demolish);
};

// Uses a nature power, anywhere in sight.
struct Invoke {
  std::string power;
  Point at;

  void check(Referee& referee) const;
  static void describe(Describe<Invoke>& invoke);
};

// Offers or accepts an alliance; or, with `end`, withdraws, declines or ends one.
struct Ally {
  Id player = Id::none;
  bool end = false;

  void check(Referee& referee) const;
  static void describe(Describe<Ally>& ally);
};

// A newcomer who logs in with the ticket "PLAYER-CODE" starts nearby, as an ally. Zero withdraws the invitation.
struct Invite {
  uint32_t code = 0;

  void check(Referee& referee) const;
  static void describe(Describe<Invite>& invite);
};

// With the policy `none`, it dismisses the steward.
struct Appoint : Stewardship {
  void check(Referee& referee) const;
  static void describe(Describe<Appoint>& appoint);
};

struct DropShield {
  static void check(Referee& referee);
  static void describe(Describe<DropShield>& drop) { drop.name("drop_shield"); }
};

struct BeginAgain {
  static void check(Referee& referee);
  static void describe(Describe<BeginAgain>& begin) { begin.name("begin_again"); }
};

struct Resign {
  static void check(Referee& referee);
  static void describe(Describe<Resign>& resign) { resign.name("resign"); }
};

// Only in the mission, whose triggers use it: bandits set out for the player's home.
struct Raid {
  uint32_t count = 1;

  void check(Referee& referee) const;
  static void describe(Describe<Raid>& raid);
};

void welcome(Referee& referee, std::string_view ticket);
void attend(Referee& referee);

}  // namespace frontier
