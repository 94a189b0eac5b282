// What all the channels of one world share.
#pragma once

#include "replication/predicted/shared_encodings.h"
#include "replication/predicted/subscriptions.h"
#include "replication/replicator.h"

namespace myriad {

struct DeliveryContext {
  DeliveryContext(Simulation& delivered, DeliveryMode chosen)
      : world(delivered),
        mode(chosen),
        generated_terrain(delivered.terrain().spec()),
        subscriptions(delivered),
        encodings(delivered) {}

  Tick ticks_per_second() const { return static_cast<Tick>(world.game().ticks_per_second); }

  const Simulation& world;
  DeliveryMode mode;
  Terrain generated_terrain;  // As the seed makes it, with no edits.
  Subscriptions subscriptions;
  SharedEncodings encodings;
  ReplicationStats stats;
};

}  // namespace myriad
