// The chunk meshes for one size of unit, made when first asked for and again when their cells have changed.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "nav/chunk_mesh.h"
#include "nav/obstacles.h"

namespace myriad::nav {

class MeshCache {
 public:
  MeshCache(Obstacles& obstacles, int32_t size) : obstacles_(obstacles), size_(size) {}

  // References last until `drop_unused` or `forget_all`.
  ChunkMesh& at(ChunkKey key) {
    ChunkMesh*& chunk = recent_[(key.y & (recent_side - 1)) * recent_side + (key.x & (recent_side - 1))];
    if (chunk == nullptr || chunk->key() != key || chunk->stale) [[unlikely]] {
      chunk = &look_up(key);
    }
    chunk->used = true;
    return *chunk;
  }
  ChunkMesh& beside(ChunkMesh& chunk, uint32_t side) {
    ChunkMesh*& neighbour = chunk.neighbours[side];
    if (neighbour == nullptr || neighbour->stale) [[unlikely]] {
      neighbour = &at({chunk.key().x + side_steps[side].x, chunk.key().y + side_steps[side].y});
    }
    neighbour->used = true;
    return *neighbour;
  }
  // `centre` is that of an open cell.
  Place place(Point centre);

  // Keeps each chunk's last few meshes, for ground that keeps changing back, as it does when overlays take turns.
  void keep_spares() { keeps_spares_ = true; }
  void note_edit(ChunkKey edited);
  void forget_all();
  size_t bytes() const { return bytes_; }
  // A mesh is unused if nobody has asked for it since the last `age`.
  void age();
  void drop_unused();

 private:
  static constexpr int32_t recent_side = 32;
  static constexpr size_t most_spares = 3;  // For each chunk.

  ChunkMesh& look_up(ChunkKey key);
  void swap_for_spare(ChunkMesh& chunk, const ChunkCells& cells);

  Obstacles& obstacles_;
  int32_t size_;
  std::array<ChunkMesh*, size_t{recent_side} * recent_side> recent_{};
  std::unordered_map<ChunkKey, ChunkMesh, ChunkKeyHash> chunks_;
  std::unordered_map<ChunkKey, std::vector<ChunkMesh>, ChunkKeyHash> spares_;  // The latest last.
  bool keeps_spares_ = false;
  size_t bytes_ = 0;
  Mesh scratch_;
};

}  // namespace myriad::nav
