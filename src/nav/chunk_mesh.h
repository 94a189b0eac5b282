// One chunk's mesh for one size, with its gates and the shortest ways between them.
// It covers 33 x 33 cells: neighbours share a line of cells, and so place the same gates on it without consulting.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "nav/cells.h"
#include "nav/mesh.h"
#include "nav/mesh_search.h"
#include "terrain/chunk.h"

namespace myriad::nav {

inline constexpr int32_t chunk_cells = chunk_tiles + 1;
using ChunkCells = std::array<uint64_t, chunk_cells>;

// The chunk whose mesh holds a position among cells, with room for the margin.
constexpr ChunkKey chunk_holding(Point at) {
  return chunk_of_tile(tile_of(std::max(at.x - half_tile, 0)), tile_of(std::max(at.y - half_tile, 0)));
}

// Opposite sides differ in the lowest bit.
inline constexpr std::array<ChunkKey, 4> side_steps{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}};

// Lets a search keep notes about a chunk in its own arrays, with no table to look it up in.
struct Bookmark {
  uint64_t search = 0;
  uint32_t first = 0;
};

class ChunkMesh {
 public:
  explicit ChunkMesh(ChunkKey key) : key_(key) {}

  // Does nothing if the cells are as they were. `scratch` spares the mesh from growing piece by piece.
  void build(const ChunkCells& cells, int32_t margin, Mesh& scratch);

  ChunkKey key() const { return key_; }
  Point origin() const { return {tiles(key_.x * chunk_tiles), tiles(key_.y * chunk_tiles)}; }
  const Mesh& mesh() const { return mesh_; }
  size_t bytes() const;

  uint32_t gate_count() const { return first_gate_[4]; }
  MeshIndex gate_spot(uint32_t gate) const { return static_cast<MeshIndex>(mesh_.corner_count + gate); }
  Point gate_at(uint32_t gate) const { return origin() + mesh_.spots[gate_spot(gate)].at(); }
  MeshIndex gate_region(uint32_t gate) const { return mesh_.rectangles[mesh_.spots[gate_spot(gate)].rectangle].region; }
  uint32_t gate_side(uint32_t gate) const {
    return static_cast<uint32_t>(gate >= first_gate_[1]) + static_cast<uint32_t>(gate >= first_gate_[2]) +
           static_cast<uint32_t>(gate >= first_gate_[3]);
  }
  // The number that the neighbour on the gate's side gives it.
  uint32_t gate_in(const ChunkMesh& neighbour, uint32_t gate, uint32_t side) const {
    return neighbour.first_gate_[side ^ 1U] + gate - first_gate_[side];
  }

  // The lengths from one gate to each of them, or no_way. Worked out on first use.
  const uint32_t* crossings(uint32_t gate, MeshSearch& search) {
    if (lengths_[size_t{gate} * gate_count() + gate] != 0) [[unlikely]] {
      find_crossings(gate, search);
    }
    return &lengths_[size_t{gate} * gate_count()];
  }
  // For each spot, the corner before it on the way from a gate whose crossings are known.
  const MeshIndex* previous(uint32_t gate) const { return &previous_[gate * mesh_.spots.size()]; }

  // Kept by MeshCache.
  std::array<ChunkMesh*, 4> neighbours{};
  bool stale = true;
  bool used = false;

  Bookmark gate_notes;
  Bookmark island_notes;

 private:
  void find_crossings(uint32_t gate, MeshSearch& search);

  ChunkKey key_;
  std::array<uint8_t, 5> first_gate_{};  // By side.
  std::vector<uint32_t> lengths_;
  Mesh mesh_;
  std::vector<MeshIndex> previous_;
  ChunkCells cells_{};
};

// The centre of an open cell, and where it is in the meshes.
struct Place {
  Point at;
  ChunkMesh* chunk = nullptr;
  MeshIndex rectangle = no_index;

  MeshIndex region() const { return chunk->mesh().rectangles[rectangle].region; }
};

}  // namespace myriad::nav
