#include "nav/mesh_cache.h"

namespace myriad::nav {

ChunkMesh& MeshCache::look_up(ChunkKey key) {
  const auto [entry, added] = chunks_.try_emplace(key, key);
  ChunkMesh& chunk = entry->second;
  if (!chunk.stale) return chunk;
  ChunkCells cells{};
  obstacles_.open_cells({key.x * chunk_tiles, key.y * chunk_tiles, chunk_cells, chunk_cells}, size_, cells.data());
  if (!added) bytes_ -= chunk.bytes();
  chunk.build(cells, cell_margin(size_), scratch_);
  chunk.stale = false;
  bytes_ += chunk.bytes();
  return chunk;
}

Place MeshCache::place(Point centre) {
  ChunkMesh& chunk = at(chunk_holding(centre));
  return {centre, &chunk, chunk.mesh().locate(centre - chunk.origin())};
}

void MeshCache::note_edit(ChunkKey edited) {
  if (chunks_.empty()) return;
  // A mesh reads a few tiles into the chunks to its east and south.
  for (int32_t y = edited.y - 1; y <= edited.y; ++y) {
    for (int32_t x = edited.x - 1; x <= edited.x; ++x) {
      if (const auto found = chunks_.find({x, y}); found != chunks_.end()) found->second.stale = true;
    }
  }
}

void MeshCache::forget_all() {
  chunks_.clear();
  recent_ = {};
  bytes_ = 0;
}

void MeshCache::age() {
  for (auto& entry : chunks_) entry.second.used = false;
}

void MeshCache::drop_unused() {
  std::erase_if(chunks_, [](const auto& entry) { return !entry.second.used; });
  recent_ = {};
  size_t kept = 0;
  for (auto& [key, chunk] : chunks_) {
    chunk.neighbours = {};
    kept += chunk.bytes();
  }
  bytes_ = kept;
}

}  // namespace myriad::nav
