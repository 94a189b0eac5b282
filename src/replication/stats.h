// What replication has sent, in all.
#pragma once

#include <cstdint>

#include "protocol/map/segment.h"

namespace myriad {

struct ReplicationStats {
  // Predicted regions.
  uint64_t segments_encoded = 0;
  uint64_t segments_sent = 0;
  protocol::SegmentBits segment_bits;  // After compression, divided in proportion to their sizes before it.
  uint64_t view_bits = 0;              // Region snapshots, and lists of regions to drop.
  uint64_t regions_resent = 0;
  uint64_t overflows = 0;  // Packets that did not fit the budget, after which their viewers were streamed.
  uint64_t backfills = 0;  // Those that were completed.

  // The stream.
  uint64_t state_bits = 0;  // Own entities that are predicted, the ground and records.
  uint64_t entry_bits = 0;  // With names and own states.
  uint64_t change_bits = 0;
  uint64_t packets_held_back = 0;  // The budget made them coarse, or left something for later.
  uint64_t corrections = 0;
  uint64_t predictions_dropped = 0;

  uint64_t stream_bits() const { return state_bits + entry_bits + change_bits; }

  void operator+=(const ReplicationStats& other) {
    segments_encoded += other.segments_encoded;
    segments_sent += other.segments_sent;
    segment_bits += other.segment_bits;
    view_bits += other.view_bits;
    regions_resent += other.regions_resent;
    overflows += other.overflows;
    backfills += other.backfills;
    state_bits += other.state_bits;
    entry_bits += other.entry_bits;
    change_bits += other.change_bits;
    packets_held_back += other.packets_held_back;
    corrections += other.corrections;
    predictions_dropped += other.predictions_dropped;
  }
};

// One viewer's part of a tick, before it is framed.
struct PacketBody {
  BitWriter bits;
  bool is_idle = false;  // It says nothing, and nothing has changed on the client for some time.
  ReplicationStats stats = {};
};

}  // namespace myriad
