#include "nav/mesh_cache.h"

#include <algorithm>
#include <utility>

namespace myriad::nav {

ChunkMesh& MeshCache::look_up(ChunkKey key) {
  const auto [entry, added] = chunks_.try_emplace(key, key);
  ChunkMesh& chunk = entry->second;
  if (!chunk.stale) return chunk;
  ChunkCells cells{};
  obstacles_.open_cells({key.x * chunk_tiles, key.y * chunk_tiles, chunk_cells, chunk_cells}, size_, cells.data());
  if (!added && keeps_spares_ && chunk.cells() != cells) swap_for_spare(chunk, cells);
  if (!added) bytes_ -= chunk.bytes();
  chunk.build(cells, cell_margin(size_), scratch_);
  chunk.stale = false;
  bytes_ += chunk.bytes();
  return chunk;
}

// Leaves in its place the spare that has these cells, or else a blank mesh.
void MeshCache::swap_for_spare(ChunkMesh& chunk, const ChunkCells& cells) {
  std::vector<ChunkMesh>& spares = spares_[chunk.key()];
  ChunkMesh replacement(chunk.key());
  if (const auto match = std::ranges::find(spares, cells, &ChunkMesh::cells); match != spares.end()) {
    replacement = std::move(*match);
    spares.erase(match);
  } else {
    bytes_ += replacement.bytes();
  }
  if (spares.size() == most_spares) {
    bytes_ -= spares.front().bytes();
    spares.erase(spares.begin());
  }
  spares.push_back(std::exchange(chunk, std::move(replacement)));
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
  spares_.clear();
  recent_ = {};
  bytes_ = 0;
}

void MeshCache::age() {
  for (auto& entry : chunks_) entry.second.used = false;
}

void MeshCache::drop_unused() {
  std::erase_if(chunks_, [](const auto& entry) { return !entry.second.used; });
  spares_.clear();
  recent_ = {};
  size_t kept = 0;
  for (auto& [key, chunk] : chunks_) {
    chunk.neighbours = {};
    kept += chunk.bytes();
  }
  bytes_ = kept;
}

}  // namespace myriad::nav
