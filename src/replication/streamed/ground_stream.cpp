#include "replication/streamed/ground_stream.h"

#include "protocol/world/packet.h"
#include "replication/interest/visibility.h"

namespace myriad {

void GroundStream::set_regions(std::span<const RegionKey> streamed, std::span<const RegionKey> known) {
  due_.clear();
  for (const RegionKey& key : streamed) {
    for (size_t side = 0; side < regions_around; ++side) {
      const RegionKey chunk = key.beside(side);
      if ((side == own_side || !strict_fog_) && !protocol::holds_ground(known, chunk.chunk())) due_.insert(chunk);
    }
  }
  covered_.assign(due_.begin(), due_.end());
}

void GroundStream::update(const Simulation& world, std::span<const RegionKey> dirty) {
  const Terrain& terrain = world.terrain();
  if (const auto changed = terrain.changed_since(terrain_revision_)) {
    for (const ChunkKey chunk : *changed) {
      const RegionKey key = {.y = chunk.y, .x = chunk.x};
      if (std::ranges::binary_search(covered_, key)) due_.insert(key);
    }
  } else {
    due_.insert(covered_.begin(), covered_.end());
  }
  terrain_revision_ = terrain.revision();
  for (const RegionKey& key : dirty) {
    if (strict_fog_ && terrain.is_stored(key.chunk())) due_.insert(key);
  }
}

void GroundStream::write(BitWriter& out, const Simulation& world, std::span<const Player> party, int64_t bits) {
  const size_t end = out.size_bits() + static_cast<size_t>(std::max<int64_t>(bits, 0));
  for (auto chunk = sent_.begin(); sent_.size() > chunks_remembered && chunk != sent_.end() && out.size_bits() < end;) {
    if (std::ranges::binary_search(covered_, chunk->first)) {
      ++chunk;
      continue;
    }
    out.flag(true);
    write_region_key(out, chunk->first, {});
    out.flag(false);
    chunk = sent_.erase(chunk);
  }
  while (!due_.empty() && write_chunk(out, world, party, *due_.begin(), end)) due_.erase(due_.begin());
  out.flag(false);
}

// False if it ran out of room.
bool GroundStream::write_chunk(BitWriter& out, const Simulation& world, std::span<const Player> party,
                               const RegionKey& key, size_t end) {
  if (!world.terrain().is_stored(key.chunk())) return true;
  const Chunk& real = world.terrain().chunk(key.chunk());
  const auto found = sent_.find(key);
  const Chunk& held = found != sent_.end() ? found->second : generated_.chunk(key.chunk());
  if (held == real) return true;

  protocol::SightSources eyes = sight_sources_near(world, strict_fog_ ? party : std::span<const Player>(), {&key, 1});
  std::optional<protocol::TileWriter> writer;
  size_t place = 0;
  for (; place < real.tiles.size(); ++place) {
    if (!protocol::TileWriter::differs(held, real, place)) continue;
    const Point centre =
        tile_centre(static_cast<int32_t>(place % chunk_tiles), static_cast<int32_t>(place / chunk_tiles));
    if (strict_fog_ && !eyes.see(key.corner() + centre, world.game().sight)) continue;
    if (out.size_bits() >= end) break;
    if (!writer) {
      out.flag(true);
      write_region_key(out, key, {});
      out.flag(true);
      writer.emplace(out, sent_.try_emplace(key, held).first->second);
    }
    writer->copy(real, place);
  }
  if (writer) writer->finish();
  return place == real.tiles.size();
}

}  // namespace myriad
