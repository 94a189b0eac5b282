// What an operator chooses about replication.
#pragma once

#include <cstddef>
#include <cstdint>

#include "replication/space/stream_rates.h"

namespace myriad {

// What each frame adds to a viewer's bandwidth: a WebSocket header, a TLS record's overhead, and a packet's flags.
inline constexpr int64_t frame_overhead_bytes = 36;

enum class DeliveryMode : uint8_t {
  predicted,
  streamed,
  strict_fog  // Streamed, and ground too is sent only as it is seen.
};

struct ReplicationOptions {
  // For a flat world.
  DeliveryMode mode = DeliveryMode::predicted;
  int64_t bytes_per_second = 16'000;  // To each viewer, over any two seconds.
  // With this many viewers, an idle one is sent one packet a second, which counts the empty ticks before it.
  size_t viewers_for_idle_batching = 200;
  bool has_whole_world = true;  // A gateway of a cluster has only the regions around its players' own.

  StreamRates space = {};
};

}  // namespace myriad
