// The insides of a client's replica, for tests and benchmarks that know which kind it is.
#pragma once

#include "client/client.h"
#include "client/replica/lockstep/match_replica.h"
#include "client/replica/map/map_replica.h"
#include "client/replica/space/space_replica.h"

namespace myriad::testing {

// Each is null if the client has no replica of that kind.

inline const MapState* map_of(const Client& client) {
  const auto* replica = dynamic_cast<const MapReplica*>(client.replica());
  return replica != nullptr ? &replica->state() : nullptr;
}

inline const StreamedMap* stream_of(const Client& client) { return dynamic_cast<const StreamedMap*>(map_of(client)); }
inline const PredictedRegions* regions_of(const Client& client) {
  return dynamic_cast<const PredictedRegions*>(map_of(client));
}

inline const SpaceState* space_of(const Client& client) {
  const auto* replica = dynamic_cast<const SpaceReplica*>(client.replica());
  return replica != nullptr ? &replica->state() : nullptr;
}

inline const MatchReplica* match_of(const Client& client) {
  return dynamic_cast<const MatchReplica*>(client.replica());
}

}  // namespace myriad::testing
