// The chunk meshes for one size of unit, made when first asked for and again when their cells have changed.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "nav/chunk_mesh.h"
#include "nav/obstacles.h"

namespace myriad::nav {

class MeshCache {
 public:
  MeshCache(Obstacles& obstacles, int32_t size) : obstacles_(obstacles), size_(size) {}

  // References last until `trim` or `forget_all`.
  ChunkMesh& at(ChunkKey key);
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

  void note_edit(ChunkKey edited);
  void forget_all();
  size_t bytes() const { return bytes_; }
  // Drops the meshes that have not been used since the last trim.
  void trim();

 private:
  Obstacles& obstacles_;
  int32_t size_;
  std::unordered_map<ChunkKey, ChunkMesh, ChunkKeyHash> chunks_;
  size_t bytes_ = 0;
  Mesh scratch_;
};

}  // namespace myriad::nav
