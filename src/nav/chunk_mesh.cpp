#include "nav/chunk_mesh.h"

#include <bit>

namespace myriad::nav {
namespace {

// Closer gates judge lengths better, and cost more to search.
constexpr int32_t most_cells_per_gate = 11;

// Every run of open cells on a side has gates, evenly spaced.
void add_gates(Mesh& mesh, uint64_t open, Point first_cell, Point step) {
  while (open != 0) {
    const int32_t start = std::countr_zero(open);
    const int32_t cells = std::countr_one(open >> start);
    open &= ~uint64_t{0} << (start + cells);
    const int32_t count = (cells + most_cells_per_gate - 1) / most_cells_per_gate;
    for (int32_t gate = 0; gate < count; ++gate) {
      const Point at = first_cell + step * (start + (2 * gate + 1) * cells / (2 * count));
      mesh.add_spot(at, mesh.locate(at));
    }
  }
}

}  // namespace

void ChunkMesh::build(const ChunkCells& cells, int32_t margin, Mesh& scratch) {
  if (cells == cells_) return;
  cells_ = cells;
  scratch.build(cells, 1, margin);

  std::array<uint64_t, 4> sides{cells.front(), cells.back(), 0, 0};
  for (int32_t y = 0; y < chunk_cells; ++y) {
    sides[2] |= (cells[y] & 1U) << y;
    sides[3] |= (cells[y] >> chunk_tiles) << y;
  }
  for (size_t side = 0; side < sides.size(); ++side) {
    const ChunkKey outward = side_steps[side];
    add_gates(scratch, sides[side], tile_centre(outward.x > 0 ? chunk_tiles : 0, outward.y > 0 ? chunk_tiles : 0),
              outward.x == 0 ? Point{steps_per_tile, 0} : Point{0, steps_per_tile});
    first_gate_[side + 1] = static_cast<uint8_t>(scratch.spots.size() - scratch.corner_count);
  }
  mesh_ = scratch;
  lengths_.assign(size_t{gate_count()} * gate_count(), no_way);
  previous_.resize(gate_count() * mesh_.spots.size());
}

void ChunkMesh::find_crossings(uint32_t gate, MeshSearch& search) {
  const Spot& from = mesh_.spots[gate_spot(gate)];
  search.spread(mesh_, from.at(), from.rectangle);
  std::copy_n(&search.lengths()[gate_spot(0)], gate_count(), &lengths_[size_t{gate} * gate_count()]);
  std::copy_n(search.previous().data(), mesh_.spots.size(), &previous_[gate * mesh_.spots.size()]);
}

size_t ChunkMesh::bytes() const {
  return sizeof(ChunkMesh) + mesh_.bytes() + lengths_.size() * sizeof(uint32_t) + previous_.size() * sizeof(MeshIndex);
}

}  // namespace myriad::nav
