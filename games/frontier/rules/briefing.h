// What a player is told of their own realm. The first four are its briefing, and are sent whenever they change.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "frontier/rules/economy/realm.h"
#include "frontier/rules/economy/stewardship.h"
#include "frontier/rules/settings.h"
#include "myriad/game.h"

namespace frontier {

inline constexpr size_t most_holdings = 2048;
inline constexpr size_t most_jobs = 5;
inline constexpr size_t most_sites_held = 64;

struct Treasury {
  Goods goods;
  int32_t supply = 0;
  int32_t most_supply = 0;

  static void describe(Describe<Treasury>& treasury);
};

// The buildings that have a queue or a rally point.
struct Works {
  struct Entry {
    Id building = Id::none;
    std::vector<std::string> queue;
    Tick done_at = 0;          // Of the first in the queue.
    std::vector<Point> rally;  // One, or none.

    static void describe(Describe<Entry>& entry);
  };

  std::vector<Entry> buildings;

  static void describe(Describe<Works>& works);
};

struct Affairs {
  struct Power {
    std::string name;
    Tick ready_at = 0;

    static void describe(Describe<Power>& power);
  };
  struct Hero {
    std::string name;
    int32_t level = 1;
    bool alive = false;  // Or in training.

    static void describe(Describe<Hero>& hero);
  };

  Point home;
  bool defeated = false;
  Tick shield_until = 0;  // Zero without one.
  Tick victory_at = 0;    // When a side that holds most of the holy sites will win, if one does.
  bool victory_ours = false;
  uint32_t invitation = 0;
  std::vector<std::string> upgrades;
  std::vector<Power> powers;
  std::vector<Hero> heroes;
  std::vector<Point> holy_sites;
  Players allies;
  Players offers_made;
  Players offers_received;
  Stewardship steward;

  static void describe(Describe<Affairs>& affairs);
};

// What the player's heroes carry, who is in their buildings, and the caves that they have units in.
struct Belongings {
  struct Held {
    Id id = Id::none;
    std::string kind;
    Id in = Id::none;
    int32_t health = 0;
    bool worn = false;
    uint16_t room = 0;
    uint16_t bulk = 0;

    static void describe(Describe<Held>& held);
  };

  std::vector<Held> held;
  std::vector<MapOpened> maps;

  static void describe(Describe<Belongings>& belongings);
};

// Something that the player ordered could not be done after all.
struct Denied {
  std::string reason;

  static void describe(Describe<Denied>& denied);
};

// A unit, a building or an upgrade.
struct Finished {
  std::string name;
  Point at;

  static void describe(Describe<Finished>& finished);
};

struct Tally {
  int64_t gathered = 0;
  int64_t trained = 0;
  int64_t built = 0;
  int64_t destroyed = 0;  // Enemies' units and buildings.
  int64_t units_lost = 0;
  int64_t buildings_lost = 0;

  Tally since(const Tally& before) const;

  static void describe(Describe<Tally>& tally);
};

// To a player who has come back: what happened meanwhile.
struct Chronicle {
  Tick ticks_away = 0;
  Tally tally;
  Players raiders;
  bool abandoned = false;

  static void describe(Describe<Chronicle>& chronicle);
};

// Empty for a player with no realm, and where the ledger is not held.
std::vector<Value> brief(const Survey& survey, Player player);

}  // namespace frontier
