// The streamed part of a tick's packet: how what the viewer sees differs from what it was last told. In order,
//
//   names          of kinds and activities, numbered as they come
//   ground         tiles that differ, and chunks to forget
//   changes        to entities that the client holds, by handle; some leave or die
//   entries        entities that it does not hold; each takes the handle freed last, or a new one
//   states         of the viewer's own entities, on entering and when their activity changes
//   checksum       now and then
//
// Handles are freed at the end of a packet. No field counts ticks or packets, so nothing wraps.
#pragma once

#include <cstdint>

#include "myriad/terrain/chunk.h"
#include "protocol/attributes.h"
#include "schema/binary.h"

namespace myriad::protocol {

inline constexpr size_t most_streamed = size_t{1} << 16U;
inline constexpr size_t most_names = 1024;
inline constexpr size_t most_name_bytes = 64;
inline constexpr size_t most_streamed_chunks = 1U << 16U;
inline constexpr uint32_t most_ticks_late = 20;
inline constexpr int handle_order = 8;

// Streamed positions are in whole 32nds of a tile.
inline constexpr int32_t grain_shift = tile_shift - 5;
constexpr Point on_grain(Point at) { return Point{at.x >> grain_shift, at.y >> grain_shift} * (1 << grain_shift); }

// An entity as one viewer is shown it.
struct Appearance : Attributes {
  Point at;
  Id target = Id::none;

  const Attributes& attributes() const { return *this; }
  bool operator==(const Appearance&) const = default;
};

struct Change {
  Appearance to;
  uint32_t ticks_late = 0;  // The move began this long ago, and should take as long to show.
  bool striking = false;
};

void write_change(BitWriter& out, const Change& change, const Appearance& from, const IdNames& handles);
Change read_change(BitReader& in, const Appearance& from, const IdNames& handles);

// Summed over the entities that a client holds.
uint64_t checksum_of(Id id, const Appearance& appearance);

// Each tile that differs, in ascending order of place. `told` follows what is written.
class TileWriter {
 public:
  TileWriter(BitWriter& out, Chunk& told) : out_(out), told_(told) {}

  static bool differs(const Chunk& a, const Chunk& b, size_t place);
  void copy(const Chunk& real, size_t place);
  void finish();

 private:
  BitWriter& out_;
  Chunk& told_;
  size_t next_ = 0;
  uint64_t last_ = 0;
};
void read_tiles(BitReader& in, Chunk& chunk);

}  // namespace myriad::protocol
