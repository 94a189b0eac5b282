// Keeps one client's picture of the ground: where the map differs from what its seed makes.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "protocol/stream/ground.h"
#include "replication/map/interest/vision.h"
#include "replication/map/streamed/tick_news.h"
#include "replication/options.h"

namespace myriad {

class GroundStream {
 public:
  // Past this many, a viewer forgets the chunks that it is away from.
  static constexpr size_t chunks_remembered = 256;

  // Under strict fog an edit is sent only while it is in sight. `generated` has the world's spec and nothing stored.
  GroundStream(const Terrain& real, const Terrain& generated, const Vision& vision, Fog fog)
      : real_(real), generated_(generated), vision_(vision), fog_(fog) {}

  // As the client has it.
  const Chunk& chunk(ChunkKey key) const;
  // Call on every tick. It writes about `most_bits` at most, and leaves the rest for later. Returns the chunks that the
  // client now has differently.
  std::vector<ChunkKey> write(BitWriter& out, const TickNews& news, size_t most_bits);
  bool is_behind() const { return is_behind_; }

 private:
  // One in view that the client may have wrong.
  struct WrongChunk {
    RegionKey key;
    bool is_due = true;
    std::optional<ChunkBits> tiles = {};  // Empty until they are worked out.
  };

  void doubt(const RegionKey& key);
  void find_due_chunks(const TickNews& news);
  bool write_original(BitWriter& out, const RegionKey& key);
  bool write_chunk(BitWriter& out, WrongChunk& chunk_due);

  const Terrain& real_;
  const Terrain& generated_;
  const Vision& vision_;
  Fog fog_;
  protocol::GroundCodec codec_;
  std::map<RegionKey, Chunk> sent_;
  std::vector<WrongChunk> wrong_;  // In order of key.
  bool has_begun_ = false;
  bool is_behind_ = false;
};

}  // namespace myriad
