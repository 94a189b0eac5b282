// Cargo that has left a hold: it floats until a ship takes it aboard, and is then held, sealed, until it is unloaded.
#pragma once

#include <cstdint>

#include "drift/rules/messages.h"

namespace drift {

struct Crate {
  RigidBody body;
  Lot lot;
  uint32_t ticks_afloat = 0;

  // Beside a ship and moving with it, a tick from now, which is when it appears.
  static Crate from(const RigidBody& ship, const Lot& lot, Random& random);

  void step(Turn& turn);
  bool wakes(View& /*view*/) const { return true; }
  void removed(Turn& turn) const;
  Look look(const Settings& /*settings*/) const {
    return {.kind = "crate", .health = 1, .most_health = 1, .variant = lot.good};
  }
  Stowage stowage(const Settings& /*settings*/) const {
    return {.bulk = static_cast<uint16_t>(lot.amount), .chattel = true};
  }

  void arrived(Arrival& arrival);
  static void describe(Describe<Crate>& crate);
};

// From whatever has just been moved to its old and new holders, which leave room for it among their loose cargo.
void report_weight(Turn& turn, const Moved& moved, int32_t tonnes);

}  // namespace drift
