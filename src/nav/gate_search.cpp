#include "nav/gate_search.h"

#include <algorithm>

#include "nav/quick_length.h"

namespace myriad::nav {
namespace {

// Four million tiles. Ways are followed no further, so that sums fit in 32 bits.
constexpr uint32_t longest_way = 1U << 30U;

}  // namespace

inline uint32_t GateSearch::first_node(ChunkMesh& chunk) {
  if (chunk.gate_notes.search != search_) {
    chunk.gate_notes = {search_, node_count_};
    node_count_ += chunk.gate_count();
    if (node_count_ >= nodes_.size()) {
      nodes_.resize(2 * size_t{node_count_} + 1);
      lengths_.resize(nodes_.size());
    }
    std::fill_n(&lengths_[chunk.gate_notes.first], chunk.gate_count(), no_way);
  }
  return chunk.gate_notes.first;
}

inline void GateSearch::cross(ChunkMesh& chunk, const uint32_t* crossings, uint32_t so_far, uint32_t entered_by) {
  const uint32_t first = first_node(chunk);
  const uint32_t count = chunk.gate_count();
  uint32_t* lengths = &lengths_[first];
  for (uint32_t gate = 0; gate < count; ++gate) {
    const uint32_t length = so_far + crossings[gate];
    if (length >= lengths[gate]) continue;
    lengths[gate] = length;
    nodes_[first + gate] = {&chunk, entered_by};
    const uint32_t gap = quick_length(goal_.at - chunk.gate_at(gate));
    if (gap < nearest_gap_) {
      nearest_gap_ = gap;
      nearest_node_ = first + gate;
    }
    queue_.push(length + static_cast<uint32_t>(uint64_t{gap} * haste_ / 64), first + gate);
  }
}

void GateSearch::begin(MeshCache& meshes, const Place& start, const Place& goal, uint32_t haste, uint32_t& work) {
  meshes_ = &meshes;
  start_ = start;
  goal_ = goal;
  haste_ = haste;
  status_ = Status::searching;
  ++search_;
  node_count_ = 0;
  queue_.clear();
  last_node_ = nearest_node_ = no_node;
  nearest_gap_ = quick_length(goal.at - start.at);

  ChunkMesh& first = *start.chunk;
  const std::optional<Point> also = goal.chunk == &first ? std::optional(goal.at - first.origin()) : std::nullopt;
  work += from_start_.spread(first.mesh(), start.at - first.origin(), start.rectangle, also);
  best_length_ = from_start_.lengths().back();
  // Lengths start from 1, since zero marks a gate that has been passed.
  cross(first, &from_start_.lengths()[first.gate_spot(0)], 1, no_node);
  if (goal.chunk == nullptr) return;

  work += from_goal_.spread(goal.chunk->mesh(), goal.at - goal.chunk->origin(), goal.rectangle);
  const auto to_gates = std::span(from_goal_.lengths()).subspan(goal.chunk->gate_spot(0));
  if (best_length_ == no_way && *std::min_element(to_gates.begin(), to_gates.end()) == no_way)
    status_ = Status::no_way_there;
}

void GateSearch::advance(uint32_t until_work, uint32_t& work) {
  if (status_ != Status::searching) return;
  while (!queue_.empty() && queue_.least_key() < best_length_) {
    if (work >= until_work) {
      // With nothing left to spend, any way is better than none.
      if (best_length_ != no_way) break;
      return;
    }
    const uint32_t node = queue_.pop();
    const uint32_t length = lengths_[node];
    if (length == 0 || length > longest_way) continue;
    ++work;
    ChunkMesh& behind = *nodes_[node].chunk;
    const uint32_t exit = node - behind.gate_notes.first;
    const uint32_t side = behind.gate_side(exit);
    ChunkMesh& chunk = meshes_->beside(behind, side);
    const uint32_t gate = behind.gate_in(chunk, exit, side);
    const uint32_t twin = first_node(chunk) + gate;
    lengths_[node] = lengths_[twin] = 0;
    if (&chunk == goal_.chunk && length + from_goal_.lengths()[chunk.gate_spot(gate)] < best_length_) {
      best_length_ = length + from_goal_.lengths()[chunk.gate_spot(gate)];
      last_node_ = node;
    }
    cross(chunk, chunk.crossings(gate, from_gate_), length, node);
  }
  status_ = best_length_ == no_way ? Status::no_way_there : Status::found;
}

uint32_t GateSearch::gate_beyond(uint32_t node, const ChunkMesh& beyond) const {
  const ChunkMesh& behind = *nodes_[node].chunk;
  const uint32_t exit = node - behind.gate_notes.first;
  return behind.gate_in(beyond, exit, behind.gate_side(exit));
}

void GateSearch::trace(std::vector<Waypoint>& way) const {
  way.clear();
  if (status_ == Status::found) {
    const ChunkMesh& last = *goal_.chunk;
    way.push_back({goal_.at});
    if (last_node_ == no_node) {
      append_corners(last.mesh(), last.origin(), from_start_.previous().data(), last.mesh().spots.size(), way);
    } else {
      const MeshIndex entry = last.gate_spot(gate_beyond(last_node_, last));
      append_corners(last.mesh(), last.origin(), from_goal_.previous().data(), entry, way);
      std::reverse(way.begin() + 1, way.end());
    }
  }
  for (uint32_t node = status_ == Status::found ? last_node_ : nearest_node_; node != no_node;) {
    const auto [chunk, entered_by] = nodes_[node];
    const uint32_t exit = node - chunk->gate_notes.first;
    way.push_back({chunk->gate_at(exit)});
    const MeshIndex* previous =
        entered_by == no_node ? from_start_.previous().data() : chunk->previous(gate_beyond(entered_by, *chunk));
    append_corners(chunk->mesh(), chunk->origin(), previous, chunk->gate_spot(exit), way);
    node = entered_by;
  }
  way.push_back({start_.at});
  std::reverse(way.begin(), way.end());
}

}  // namespace myriad::nav
