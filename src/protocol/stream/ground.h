// The ground in a streamed packet: tiles that differ from what the client has, and chunks that it may forget.
#pragma once

#include <functional>

#include "myriad/terrain/chunk.h"
#include "schema/bits.h"

namespace myriad::protocol {

inline constexpr size_t most_streamed_chunks = size_t{1} << 16U;

ChunkBits differing_tiles(const Chunk& a, const Chunk& b);

// Each end has one, for as long as the stream lasts.
class GroundCodec {
 public:
  // Copies these tiles into `told`.
  void write_tiles(BitWriter& out, ChunkKey key, const ChunkBits& tiles, const Chunk& real, Chunk& told);
  void write_forgetting(BitWriter& out, ChunkKey key);
  static void write_end(BitWriter& out);

  // `change` is given null for a chunk to forget.
  void read(BitReader& in, const std::function<const Chunk&(ChunkKey)>& held,
            const std::function<void(ChunkKey, const Chunk*)>& change);

 private:
  void write_key(BitWriter& out, ChunkKey key, bool has_tiles);
  void read_tiles(BitReader& in, Chunk& chunk);

  ChunkKey last_key_;
  uint32_t last_state_ = 0;
};

}  // namespace myriad::protocol
