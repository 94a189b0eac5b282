// What an operator chooses about replication.
#pragma once

#include <cstddef>
#include <cstdint>

#include "replication/space/stream_rates.h"

namespace myriad {

// What each frame adds to a viewer's bandwidth: a WebSocket header, a TLS record's overhead, and a packet's flags.
inline constexpr int64_t frame_overhead_bytes = 36;
// A viewer is idle once nothing has changed on its client for this long.
inline constexpr uint64_t seconds_until_idle = 5;

enum class Fog : uint8_t {
  strict,  // A client is sent only what its player is shown.
  open
};

enum class Delivery : uint8_t {
  predicted,  // A client runs the rules: under strict fog on its player's entities, and under open fog on whole
              // regions.
  streamed
};

struct ReplicationMode {
  Fog fog = Fog::strict;
  Delivery delivery = Delivery::predicted;

  bool predicts_regions() const { return fog == Fog::open && delivery == Delivery::predicted; }
};

struct ReplicationOptions {
  // For a flat world.
  ReplicationMode mode = {};
  int64_t bytes_per_second = 16'000;  // To each viewer, over any two seconds.
  // With this many viewers, an idle one is sent one packet a second, which counts the empty ticks before it.
  size_t viewers_for_idle_batching = 200;
  bool has_whole_world = true;  // A gateway of a cluster has only the regions around its players' own.

  StreamRates space = {};
};

}  // namespace myriad
