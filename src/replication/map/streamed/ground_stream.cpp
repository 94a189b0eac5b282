#include "replication/map/streamed/ground_stream.h"

#include <algorithm>
#include <utility>

namespace myriad {

const Chunk& GroundStream::chunk(ChunkKey key) const {
  if (const auto found = sent_.find({.y = key.y, .x = key.x}); found != sent_.end()) return found->second;
  // The world has most likely generated it already.
  return (real_.is_stored(key) ? generated_ : real_).chunk(key);
}

void GroundStream::doubt(const RegionKey& key) {
  const auto place = std::ranges::lower_bound(wrong_, key, {}, &WrongChunk::key);
  if (place != wrong_.end() && place->key == key) {
    *place = {key};
  } else {
    wrong_.insert(place, {key});
  }
}

void GroundStream::find_due_chunks(const TickNews& news) {
  std::erase_if(wrong_, [&](const WrongChunk& wrong) { return !vision_.sees_into(wrong.key); });
  for (WrongChunk& wrong : wrong_) wrong.is_due = wrong.is_due || vision_.sees_anew(wrong.key);
  for (const RegionKey& key : vision_.regions_newly_in_view()) doubt(key);
  const bool is_first = !std::exchange(has_begun_, true);
  if (!is_first && news.edited_chunks.empty() && !news.any_chunk_may_be_edited) return;
  vision_.each_region([&](const RegionKey& key) {
    if (is_first || news.has_edited(key.chunk())) doubt(key);
  });
}

// The map that the world began with is no more secret than a seed, and whole chunks cost far less than the edge of a
// circle of sight. Whether an inner map exists is a secret.
bool GroundStream::write_original(BitWriter& out, const RegionKey& key) {
  if (fog_ != Fog::strict || sent_.contains(key) || !real_.is_stored(key.chunk()) ||
      key.corner().y >= tiles(real_.first_inner_row()))
    return false;
  const Chunk& real = real_.chunk(key.chunk());
  Chunk original = {.tiles = real.tiles};
  std::ranges::copy(real.original_tiles, original.tiles.begin());
  const Chunk& held = chunk(key.chunk());
  const ChunkBits tiles = protocol::differing_tiles(held, original);
  if (tiles == ChunkBits{}) return false;
  codec_.write_tiles(out, key.chunk(), tiles, original, sent_.try_emplace(key, held).first->second);
  return true;
}

// False if there was nothing to write.
bool GroundStream::write_chunk(BitWriter& out, WrongChunk& chunk_due) {
  auto& [key, is_due, wrong] = chunk_due;
  is_due = false;
  const bool wrote_original = !wrong && write_original(out, key);
  if (!wrong && !real_.is_stored(key.chunk()) && !sent_.contains(key)) wrong.emplace();
  if (!wrong) wrong = protocol::differing_tiles(chunk(key.chunk()), real_.chunk(key.chunk()));
  if (*wrong == ChunkBits{}) return wrote_original;
  const ChunkBits tiles = fog_ == Fog::strict ? vision_.tiles_in_sight(key, *wrong) : *wrong;
  if (tiles == ChunkBits{}) return wrote_original;
  const Chunk& held = chunk(key.chunk());
  codec_.write_tiles(out, key.chunk(), tiles, real_.chunk(key.chunk()), sent_.try_emplace(key, held).first->second);
  for (size_t y = 0; y < tiles.size(); ++y) (*wrong)[y] &= ~tiles[y];
  return true;
}

std::vector<ChunkKey> GroundStream::write(BitWriter& out, const TickNews& news, size_t most_bits) {
  find_due_chunks(news);
  const size_t end = out.size_bits() + most_bits;
  std::vector<ChunkKey> changed;
  for (auto sent = sent_.begin(); sent_.size() > chunks_remembered && sent != sent_.end() && out.size_bits() < end;) {
    if (vision_.sees_into(sent->first)) {
      ++sent;
      continue;
    }
    codec_.write_forgetting(out, changed.emplace_back(sent->first.chunk()));
    sent = sent_.erase(sent);
  }
  is_behind_ = false;
  for (WrongChunk& wrong : wrong_) {
    if (wrong.is_due && out.size_bits() < end && write_chunk(out, wrong)) changed.push_back(wrong.key.chunk());
    is_behind_ |= wrong.is_due;
  }
  std::erase_if(wrong_, [](const WrongChunk& wrong) { return wrong.tiles == ChunkBits{}; });
  protocol::GroundCodec::write_end(out);
  return changed;
}

}  // namespace myriad
