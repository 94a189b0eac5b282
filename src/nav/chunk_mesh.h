// One chunk's mesh for one size, with its gates and the shortest ways between them.
// It covers 33 x 33 cells: neighbours share a line of cells, and so place the same gates on it without consulting.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "myriad/terrain/chunk.h"
#include "nav/cells.h"
#include "nav/mesh.h"
#include "nav/mesh_search.h"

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
struct SearchSlot {
  uint64_t search = 0;
  uint32_t first = 0;
};

// A way across a chunk, to one of its gates.
class Crossing {
 public:
  Crossing() = default;
  Crossing(uint32_t gate, uint32_t length) : bits_(length << 8U | gate) {}
  uint32_t gate() const { return bits_ & 0xFFU; }
  uint32_t length() const { return bits_ >> 8U; }

 private:
  uint32_t bits_ = 0;
};

struct Gate {
  static constexpr uint8_t not_worked_out = 0xFF;

  uint8_t x = 0;  // Its cell.
  uint8_t y = 0;
  uint8_t side = 0;
  uint8_t crossing_count = not_worked_out;
};

// Runs of open cells on a side are at least a cell apart.
inline constexpr size_t most_gates = size_t{4} * ((chunk_cells + 1) / 2);

class ChunkMesh {
 public:
  explicit ChunkMesh(ChunkKey key) : key_(key) {}

  // Does nothing if the cells are as they were. `scratch` spares the mesh from growing piece by piece.
  void build(const ChunkCells& cells, int32_t margin, Mesh& scratch);

  ChunkKey key() const { return key_; }
  Point origin() const { return {tiles(key_.x * chunk_tiles), tiles(key_.y * chunk_tiles)}; }
  const Mesh& mesh() const { return mesh_; }
  const ChunkCells& cells() const { return cells_; }
  size_t bytes() const;

  // At least the corners from one height on the map to another.
  std::span<const Spot> corners_between(int32_t top, int32_t bottom) const {
    const auto line = [&](int32_t y) { return std::clamp(tile_of(y - origin().y + half_tile), 0, chunk_tiles); };
    return {mesh_.spots.data() + first_corner_[line(top)], mesh_.spots.data() + first_corner_[line(bottom) + 1]};
  }

  uint32_t gate_count() const { return first_gate_[4]; }
  MeshIndex gate_spot(uint32_t gate) const { return static_cast<MeshIndex>(mesh_.corner_count + gate); }
  Point gate_at(uint32_t gate) const { return origin() + tile_centre(gates_[gate].x, gates_[gate].y); }
  MeshIndex gate_region(uint32_t gate) const { return mesh_.rectangles[mesh_.spots[gate_spot(gate)].rectangle].region; }
  uint32_t gate_side(uint32_t gate) const { return gates_[gate].side; }
  // The number that the neighbour on the gate's side gives it.
  uint32_t gate_in(const ChunkMesh& neighbour, uint32_t gate, uint32_t side) const {
    return neighbour.first_gate_[side ^ 1U] + gate - first_gate_[side];
  }

  // The ways on for someone who enters by a gate. Worked out on first use.
  std::span<const Crossing> crossings(uint32_t gate, MeshSearch& search) {
    if (gates_[gate].crossing_count == Gate::not_worked_out) [[unlikely]] {
      find_crossings(gate, search);
    }
    return {&crossings_[size_t{gate} * gate_count()], gates_[gate].crossing_count};
  }
  // For each spot, the corner before it on the way from a gate whose crossings are known.
  const MeshIndex* previous(uint32_t gate) const { return &previous_[gate * mesh_.spots.size()]; }

  SearchSlot island_notes;
  SearchSlot gate_notes;

  // Kept by MeshCache.
  std::array<ChunkMesh*, 4> neighbours{};
  bool stale = true;
  bool used = false;

 private:
  void add_gates(Mesh& mesh, uint8_t side, uint64_t open);
  void find_crossings(uint32_t gate, MeshSearch& search);

  std::array<uint8_t, 5> first_gate_{};  // By side.
  ChunkKey key_;
  std::vector<Crossing> crossings_;
  std::array<Gate, most_gates> gates_{};
  std::array<MeshIndex, chunk_cells + 1> first_corner_{};  // By the line between two rows of cells.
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
