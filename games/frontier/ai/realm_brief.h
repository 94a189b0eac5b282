// What a commander is given besides what it sees: the realm's own books and memory, and how to play.
#pragma once

#include <cstdint>
#include <vector>

#include "frontier/ai/mind.h"
#include "frontier/rules/economy/ledger.h"

namespace frontier {

// The levels differ only in how they play. None gets goods, sight or strength that a player would not.
struct Personality {
  Tick ticks_between_plans = 20;
  size_t workers = 0;
  int32_t most_supply = 0;
  size_t barracks = 1;
  size_t towers = 0;
  int32_t wave = 0;      // The least strength that sets out.
  bool learned = false;  // It studies upgrades, trains heroes, counters what it has seen, and uses magic.
  bool wary = false;     // It retreats from the stronger, and waits until it outweighs what it has seen.
  bool roams = false;    // It scouts, and takes holy sites.
  bool thrifty = false;  // It shortens its workers' walks and enlarges their loads, early on.
  size_t depots = 1;     // That it keeps at work. With one, it moves on only when its home is spent.
  bool attacks = true;
  bool picks_fights = true;  // Otherwise it attacks only computer realms, the wilds, and whoever has raided it.
};

struct RealmBrief {
  Player player = 0;
  Ledger ledger;
  Mind mind;

  Personality personality(const Settings& settings) const;
  Point post() const { return mind.land.known && mind.land.home == ledger.home ? mind.land.post : ledger.home; }

  static void describe(Describe<RealmBrief>& brief);
};

Personality personality_of(const Settings& settings, Player player, Policy policy);

}  // namespace frontier
