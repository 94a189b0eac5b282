// A tick's packet: only what the client cannot work out. In order, it holds
//
//   lull           how many ticks came before this one whose packets were empty, and were not sent
//   overdraft      regions lost at once, because their segments would pass the budget
//   published      new settings, edits that touch ground the client holds, and records of players it has met
//   segments       for each known region that needs one: far messages, corrections, entities that entered
//   (the client steps here)
//   view changes   regions lost, ground and regions gained
//   records        of players whose entities it now meets for the first time
//   secrets        of the viewer's own entities, where they changed
//   checksums      now and then, one for each known region
//   stream         what is in sight outside the known regions: see stream.h
//
// A known region is named by its position among the known regions, and a known entity by its region and rank.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "sim/state_codec.h"

namespace myriad::protocol {

inline constexpr Tick ticks_between_checksums = 20;
inline constexpr int checksum_bits = 16;
inline constexpr Tick most_ticks_withheld = 30;
// All clear, after the overdraft.
inline constexpr size_t empty_packet_flags = 6;

// Salted with the tick, so that a difference which one checksum misses is caught by the next.
uint64_t checksum_of(const World& world, const RegionKey& key);

// Whether a client that knows these regions (in ascending order) holds the chunk's ground.
bool holds_ground(std::span<const RegionKey> known, ChunkKey chunk);
RegionMask mask_within(std::span<const RegionKey> known, const RegionKey& key);

inline Coding public_coding(const RegionKey& key, const IdNames* names = nullptr) {
  return {.anchor = key.centre(), .sight = Sight::public_only, .names = names};
}

struct SegmentBits {
  uint64_t letters = 0;
  uint64_t corrections = 0;
  uint64_t arrivals = 0;
};

// What a viewer with this mask needs for one region. Call between the world's step and its commit. It writes
// nothing when the viewer needs nothing. `arrivals` are in the order of `stored_before`.
SegmentBits write_segment(BitWriter& out, const World& world, const RegionKey& key, RegionMask known,
                          std::span<const Traveller* const> arrivals);

struct Segment {
  std::vector<Letter> letters;
  std::vector<Outcome> corrections;
  std::vector<Parcel> arrivals;
};

using Segments = std::map<RegionKey, Segment>;

// Call before the replica's step. Ranks that the replica does not have are passed over; its checksum will tell.
Segment read_segment(BitReader& in, const World& replica, const RegionKey& key, const Segments& earlier);

}  // namespace myriad::protocol
