// What a player is kept told of. Each is sent whole when it changes, so figures that change often are coarse.
#pragma once

#include <cstdint>
#include <vector>

#include "drift/rules/ship.h"

namespace drift {

struct Accounts {
  int64_t credits = 0;
  Id flying = Id::none;
  std::vector<Stored> stores;

  static void describe(Describe<Accounts>& accounts);
};

struct Fleet {
  struct Entry {
    Id id = Id::none;
    uint8_t hull = 0;
    Duty duty = Duty::hold;
    uint8_t site = no_site;  // Where it is, or is cruising to.
    bool docked = false;
    uint8_t health = 0;  // In hundredths, rounded up to a quarter.
    int32_t cargo = 0;
    Id carrier = Id::none;

    static void describe(Describe<Entry>& entry);
  };

  std::vector<Entry> ships;

  static void describe(Describe<Fleet>& fleet);
};

// At the site that the flown ship is at. It has no prices where there is no station.
struct Market {
  struct Price {
    int32_t buy = 0;
    int32_t sell = 0;
    int32_t stock = 0;
    uint8_t good = 0;

    static void describe(Describe<Price>& price);
  };

  uint8_t site = no_site;
  std::vector<Price> prices;

  static void describe(Describe<Market>& market);
};

// The crates in the flown ship.
struct Hold {
  struct Entry : Lot {
    Id id = Id::none;

    static void describe(Describe<Entry>& entry);
  };

  std::vector<Entry> crates;

  static void describe(Describe<Hold>& hold);
};

// The ship itself, unless it is in a carrier.
const Ship& outermost_ship(const Survey& survey, const Entity<Ship>& ship);
// Null while there is none.
const Entity<Ship>* flown_by(const Survey& survey, Player player);
std::vector<Value> brief(const Survey& survey, Player player);

}  // namespace drift
