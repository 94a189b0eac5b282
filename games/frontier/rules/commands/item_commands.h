// What a player can do with the items that their heroes carry. `take`, which picks one up, is an order: see commands.h.
#pragma once

#include <string>

#include "frontier/rules/constants.h"
#include "myriad/game.h"

namespace frontier {

// How near two heroes must be for anything to pass between them.
inline constexpr int32_t handing_distance = tiles(3);

struct Drop {
  Id item = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Drop>& drop);
};

// Into one of the player's own heroes or bags.
struct Stow {
  Id item = Id::none;
  Id into = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Stow>& stow);
};

struct Equip {
  Id item = Id::none;
  bool off = false;

  void check(Referee& referee) const;
  static void describe(Describe<Equip>& equip);
};

// To another player's hero, for any item of the kind that `price` names, or for nothing. To nobody, it is withdrawn.
struct Offer {
  Id item = Id::none;
  Id to = Id::none;
  std::string price;

  void check(Referee& referee) const;
  static void describe(Describe<Offer>& offer);
};

// The item and its payment change hands on one tick, or neither does.
struct Accept {
  Id item = Id::none;
  Id payment = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Accept>& accept);
};

}  // namespace frontier
