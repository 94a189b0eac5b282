// A tick's frame on a tile map. It says whether it is streamed, and how many ticks came before it whose packets were
// empty and were not sent. A streamed body is in stream/packet.h. Under open fog, a predicted one holds
//
//   published      new settings, edits that touch ground the client holds, and records of players it has met
//   segments       compressed, for each known region that needs one: see segment.h
//   (the client steps here)
//   view changes   regions lost, ground and regions gained
//   records        of players whose entities it now meets for the first time
//   secrets        of the viewer's own entities, where they changed
//   checksums      now and then, one for each known region
//
// A known region is named by its position among the known regions. In either kind, a body of zeros says nothing.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "sim/save/state_codec.h"

namespace myriad::protocol {

inline constexpr Tick ticks_between_checksums = 20;
inline constexpr int checksum_bits = 16;
inline constexpr Tick most_idle_ticks = 30;

struct TickHeader {
  bool streamed = false;
  Tick idle_ticks = 0;
};

std::string tick_frame(TickHeader header, const BitWriter& body);
// After the frame's kind.
TickHeader read_tick_header(BitReader& in);

// Salted with the tick, so that a difference which one checksum misses is caught by the next.
uint64_t checksum_of(const Simulation& world, const RegionKey& key);

// Whether a client that knows these regions (in ascending order) holds the chunk's ground.
bool holds_ground(std::span<const RegionKey> known, ChunkKey chunk);
RegionMask mask_within(std::span<const RegionKey> known, const RegionKey& key);

inline Coding public_coding(const RegionKey& key, const IdNames* names = nullptr) {
  return {.anchor = key.centre(), .sight = Sight::public_only, .names = names};
}

}  // namespace myriad::protocol
