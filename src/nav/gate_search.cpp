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

[[gnu::always_inline]] inline void GateSearch::cross(ChunkMesh& chunk, std::span<const Crossing> crossings,
                                                     uint32_t so_far, uint32_t entered_by) {
  const uint32_t first = chunk.gate_notes.first;
  uint32_t* lengths = &lengths_[first];
  // Gathered first and without a branch, since no processor can guess which ways are shorter.
  uint32_t count = 0;
  for (const Crossing crossing : crossings) {
    shorter_[count] = crossing;
    count += static_cast<uint32_t>(so_far + crossing.length() < lengths[crossing.gate()]);
  }
  // Copied, or each store below would have them read again.
  const Point goal = goal_.at;
  const uint64_t haste = haste_;
  Node* nodes = &nodes_[first];
  for (const Crossing crossing : std::span(shorter_).first(count)) {
    const uint32_t gate = crossing.gate();
    const uint32_t length = so_far + crossing.length();
    lengths[gate] = length;
    nodes[gate] = {&chunk, entered_by};
    const uint64_t gap = quick_length(goal - chunk.gate_at(gate));
    queue_.push(key_of(length + static_cast<uint32_t>(gap * haste / 64)), first + gate);
  }
}

void GateSearch::begin(MeshCache& meshes, const Place& start, const Place& goal, uint32_t haste, uint32_t& work) {
  meshes_ = &meshes;
  start_ = start;
  goal_ = goal;
  haste_ = haste;
  over_ = false;
  ++search_;
  node_count_ = 0;
  queue_.clear();
  last_node_ = no_node;
  least_estimate_ = quick_length(goal.at - start.at);
  // Ways are ranked to half a tile, or more coarsely when the goal is far.
  key_shift_ =
      static_cast<uint32_t>(std::max(tile_shift - 1, static_cast<int32_t>(std::bit_width(least_estimate_)) - 14));

  ChunkMesh& first = *start.chunk;
  const std::optional<Point> also = goal.chunk == &first ? std::optional(goal.at - first.origin()) : std::nullopt;
  work += from_start_.spread(first.mesh(), start.at - first.origin(), start.rectangle, also);
  best_length_ = from_start_.lengths().back();
  first_node(first);
  for (uint32_t gate = 0; gate < first.gate_count(); ++gate) {
    const uint32_t length = from_start_.lengths()[first.gate_spot(gate)];
    const Crossing out(gate, length);
    // Lengths start from 1, since zero marks a gate that has been passed.
    if (length != no_way) cross(first, {&out, 1}, 1, no_node);
  }
  if (goal.chunk == nullptr) return;

  work += from_goal_.spread(goal.chunk->mesh(), goal.at - goal.chunk->origin(), goal.rectangle);
  const auto to_gates = std::span(from_goal_.lengths()).subspan(goal.chunk->gate_spot(0));
  if (best_length_ == no_way && *std::min_element(to_gates.begin(), to_gates.end()) == no_way) over_ = true;
}

void GateSearch::advance(uint32_t until_work, uint32_t& work) {
  if (over_) return;
  uint32_t best_key = key_of(best_length_);
  while (!queue_.empty()) {
    const uint32_t key = queue_.least_key();
    if (key >= best_key) break;
    if (work >= until_work) return;
    const uint32_t node = queue_.pop(key);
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
      best_key = key_of(best_length_);
      last_node_ = node;
    }
    cross(chunk, chunk.crossings(gate, from_gate_), length, node);
  }
  over_ = true;
}

uint32_t GateSearch::gate_beyond(uint32_t node, const ChunkMesh& beyond) const {
  const ChunkMesh& behind = *nodes_[node].chunk;
  const uint32_t exit = node - behind.gate_notes.first;
  return behind.gate_in(beyond, exit, behind.gate_side(exit));
}

uint32_t GateSearch::nearest_node() const {
  uint32_t nearest = no_node;
  int64_t least = distance_squared(start_.at, goal_.at);
  for (const BucketQueue::Entry entry : queue_.history()) {
    const ChunkMesh& chunk = *nodes_[entry.value].chunk;
    const int64_t squared = distance_squared(chunk.gate_at(entry.value - chunk.gate_notes.first), goal_.at);
    if (squared >= least) continue;
    least = squared;
    nearest = entry.value;
  }
  return nearest;
}

void GateSearch::trace(std::vector<Waypoint>& way) const {
  way.clear();
  if (has_way()) {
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
  for (uint32_t node = has_way() ? last_node_ : nearest_node(); node != no_node;) {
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
