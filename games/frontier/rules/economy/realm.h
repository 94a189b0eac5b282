// What everyone knows of a player's realm: the record that its ledger publishes.
#pragma once

#include <algorithm>
#include <cstdint>

#include "frontier/rules/constants.h"

namespace frontier {

inline bool includes(const Players& players, Player player) {
  return std::ranges::find(players, player) != players.end();
}

struct Realm {
  Players allies;
  // The sums of its upgrades.
  uint8_t attack = 0;
  uint8_t armour = 0;
  uint8_t load = 0;
  bool shielded = false;   // It can neither attack nor be attacked.
  bool abandoned = false;  // Everything of its own rots.
  bool stewarded = false;  // A steward runs it while its player is away.

  static void describe(Describe<Realm>& realm) {
    realm.name("realm");
    realm.field("allies", &Realm::allies).range(0, last_player);
    realm.field("attack", &Realm::attack);
    realm.field("armour", &Realm::armour);
    realm.field("load", &Realm::load);
    realm.field("shielded", &Realm::shielded);
    realm.field("abandoned", &Realm::abandoned);
    realm.field("stewarded", &Realm::stewarded);
  }
};

inline const Realm& own_realm(const View& view) { return view.record<Realm>(view.self()); }

inline bool is_friend(const View& view, const Head& other) {
  return other.owner == view.self().owner || includes(own_realm(view).allies, other.owner);
}

inline bool is_hostile(const View& view, const Head& other) {
  const Realm& own = own_realm(view);
  return other.owner != view.self().owner && !includes(own.allies, other.owner) && !own.shielded &&
         !view.record<Realm>(other).shielded;
}

}  // namespace frontier
