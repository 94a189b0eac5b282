// What a player may ask for, besides `Steer`. Those that name no ship are for the one being flown.
#pragma once

#include <cstdint>
#include <vector>

#include "drift/rules/messages.h"

namespace drift {

struct Target {
  Id body = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Target>& target);
};

// Mining, patrol, defence and docking are at a site, by default the one that the ship is at.
struct Order {
  std::vector<Id> ships;
  Duty duty = Duty::hold;
  Id subject = Id::none;
  uint8_t site = no_site;

  void check(Referee& referee) const;
  static void describe(Describe<Order>& order);
};

struct Dock {
  void check(Referee& referee) const;
  static void describe(Describe<Dock>& dock) { dock.name("dock"); }
};

struct Board {
  Id ship = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Board>& board);
};

// A positive amount buys, as far as the credits, the hold and the stock go, and a negative one sells.
struct Trade {
  uint8_t good = 0;
  int32_t amount = 0;

  void check(Referee& referee) const;
  static void describe(Describe<Trade>& trade);
};

struct SellStores {
  uint8_t site = 0;
  uint8_t good = 0;

  void check(Referee& referee) const;
  static void describe(Describe<SellStores>& sale);
};

// Loose cargo, as a crate.
struct Jettison {
  uint8_t good = 0;
  int32_t amount = 1;

  void check(Referee& referee) const;
  static void describe(Describe<Jettison>& jettison);
};

// A crate in the hold: into the player's stores when docked, and otherwise out into space.
struct Unload {
  Id crate = Id::none;

  void check(Referee& referee) const;
  static void describe(Describe<Unload>& unload);
};

struct BuyShip {
  uint8_t hull = 0;

  void check(Referee& referee) const;
  static void describe(Describe<BuyShip>& purchase);
};

}  // namespace drift
