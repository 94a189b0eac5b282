// What a viewer cannot work out about one region's tick: far messages, corrections, births that services asked for, and
// entities that entered. A known entity is named by its region and rank. How many bits are read, and under what
// contexts, never depends on the replica's state, so one that has gone wrong can still read the packet that mends it.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "protocol/map/packet.h"

namespace myriad::protocol {

namespace contexts {
inline constexpr BitContext next_segment = subtopic(0, 0);
inline constexpr BitContext next_far_message = subtopic(0, 1);
inline constexpr BitContext copy = subtopic(0, 2);
inline constexpr BitContext sender = subtopic(0, 3);
inline constexpr BitContext contents = subtopic(0, 4);
inline constexpr BitContext recipients = subtopic(0, 5);
inline constexpr BitContext gaps = subtopic(0, 6);
inline constexpr BitContext next_correction = subtopic(0, 7);
inline constexpr BitContext correction = subtopic(0, 8);
inline constexpr BitContext next_birth = subtopic(0, 9);
inline constexpr BitContext birth = subtopic(0, 10);
inline constexpr BitContext any_arrivals = subtopic(0, 11);
inline constexpr BitContext arrivals = subtopic(0, 12);
inline constexpr BitContext region_snapshot = subtopic(0, 13);
}  // namespace contexts

struct SegmentBits {
  uint64_t far_messages = 0;
  uint64_t corrections = 0;
  uint64_t arrivals = 0;

  void operator+=(const SegmentBits& other) {
    far_messages += other.far_messages;
    corrections += other.corrections;
    arrivals += other.arrivals;
  }
};

// What a viewer with this mask needs for one region. Call between the world's step and its commit. It writes
// nothing when the viewer needs nothing. `out` starts empty, and ends with marks. `arrivals` are in the order of
// `stored_before`.
SegmentBits write_segment(BitWriter& out, const Simulation& world, const RegionKey& key, RegionMask known,
                          std::span<const BorderCrossing* const> arrivals);

struct Segment {
  std::vector<FarMessage> far_messages;
  std::vector<EntityUpdate> corrections;
  std::vector<EntityCopy> arrivals;
};

using Segments = std::map<RegionKey, Segment>;

// Call before the replica's step. Ranks that the replica does not have are passed over; its checksum will tell.
Segment read_segment(BitReader& in, const Simulation& replica, const RegionKey& key, const Segments& earlier);

}  // namespace myriad::protocol
