#include "nav/chunk_mesh.h"

#include <bit>
#include <numeric>

namespace myriad::nav {
namespace {

// A run of open cells has one gate up to this width, and two beyond it. More would judge lengths better, and cost
// more to search.
constexpr int32_t widest_single_gate = 10;

}  // namespace

// Every run of open cells on a side has gates, evenly spaced.
void ChunkMesh::add_gates(Mesh& mesh, uint8_t side, uint64_t open) {
  const ChunkKey outward = side_steps[side];
  const uint8_t line = outward.x + outward.y > 0 ? chunk_tiles : 0;
  uint8_t next = first_gate_[side];
  while (open != 0) {
    const int32_t start = std::countr_zero(open);
    const int32_t cells = std::countr_one(open >> start);
    open &= ~uint64_t{0} << (start + cells);
    const int32_t count = cells > widest_single_gate ? 2 : 1;
    for (int32_t piece = 0; piece < count; ++piece) {
      const auto along = static_cast<uint8_t>(start + (2 * piece + 1) * cells / (2 * count));
      const Gate gate = outward.x == 0 ? Gate{along, line, side} : Gate{line, along, side};
      gates_[next++] = gate;
      mesh.add_spot(tile_centre(gate.x, gate.y), mesh.locate(tile_centre(gate.x, gate.y)));
    }
  }
  first_gate_[side + 1] = next;
}

void ChunkMesh::build(const ChunkCells& cells, int32_t margin, Mesh& scratch) {
  if (cells == cells_) return;
  cells_ = cells;
  scratch.build(cells, 1, margin);
  first_corner_ = {};
  for (const Spot& corner : scratch.spots) ++first_corner_[tile_of(corner.y + half_tile) + 1];
  std::partial_sum(first_corner_.begin(), first_corner_.end(), first_corner_.begin());

  std::array<uint64_t, 4> sides{cells.front(), cells.back(), 0, 0};
  for (int32_t y = 0; y < chunk_cells; ++y) {
    sides[2] |= (cells[y] & 1U) << y;
    sides[3] |= (cells[y] >> chunk_tiles) << y;
  }
  for (uint8_t side = 0; side < 4; ++side) add_gates(scratch, side, sides[side]);
  mesh_ = scratch;
  crossings_.resize(size_t{gate_count()} * gate_count());
  previous_.resize(gate_count() * mesh_.spots.size());
}

void ChunkMesh::find_crossings(uint32_t gate, MeshSearch& search) {
  const Spot& from = mesh_.spots[gate_spot(gate)];
  search.spread(mesh_, from.at(), from.rectangle);
  uint8_t count = 0;
  for (uint32_t exit = 0; exit < gate_count(); ++exit) {
    const uint32_t length = search.lengths()[gate_spot(exit)];
    // Straight along the side is ground that the chunk behind has too, and has already offered.
    if (length == no_way || (gate_side(exit) == gate_side(gate) && search.previous()[gate_spot(exit)] == no_index))
      continue;
    crossings_[size_t{gate} * gate_count() + count++] = {exit, length};
  }
  gates_[gate].crossing_count = count;
  std::copy_n(search.previous().data(), mesh_.spots.size(), &previous_[gate * mesh_.spots.size()]);
}

size_t ChunkMesh::bytes() const {
  return sizeof(ChunkMesh) + mesh_.bytes() + crossings_.size() * sizeof(Crossing) +
         previous_.size() * sizeof(MeshIndex);
}

}  // namespace myriad::nav
