// How stepping a region differs between flat ground and space. The stepper picks one of these for each region.
#pragma once

#include "myriad/game.h"
#include "sim/storage/region_state.h"

namespace myriad {

// A square of tiles. What an entity holds is stepped as one too, even in space.
struct FlatGeometry {
  // Whether a region knows where its entities changed, so that sleepers out of reach of that need no wake check.
  static constexpr bool tracks_changes = true;

  static bool has_moved(const Head& before, const Head& after) { return after.at != before.at; }
  static bool contains(const RegionKey& key, const Head& head) { return key.contains(head.at); }
  // A birth is addressed to an entity that is not there yet, so it finds no inbox and needs no test.
  static bool may_deliver(const Game& /*game*/, const NearMessage& /*near_message*/) { return true; }
  static RegionMask witness_of(size_t side) { return mask_of(side); }
};

// A cube of bodies. No client predicts one, so its neighbours are not witnesses.
struct SpaceGeometry {
  static constexpr bool tracks_changes = false;

  static bool has_moved(const Head& before, const Head& after) { return body_of(after).at != body_of(before).at; }
  static bool contains(const RegionKey& key, const Head& head) { return cell_of(body_of(head).at) == key; }
  static bool may_deliver(const Game& game, const NearMessage& near_message) {
    return !game.body(near_message.body).kind;
  }
  static RegionMask witness_of(size_t /*side*/) { return own_region; }
};

}  // namespace myriad
