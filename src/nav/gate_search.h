// A* from gate to gate, a whole chunk at a step. It can be stopped and taken up again.
#pragma once

#include <cstdint>
#include <vector>

#include "nav/bucket_queue.h"
#include "nav/mesh_cache.h"
#include "nav/waypoint.h"

namespace myriad::nav {

class GateSearch {
 public:
  // A goal without a chunk is only something to head for. The estimate of what remains is multiplied by
  // `haste` / 64. Both add what they do to `work`.
  void begin(MeshCache& meshes, const Place& start, const Place& goal, uint32_t haste, uint32_t& work);
  void advance(uint32_t until_work, uint32_t& work);

  // A way is known before the search is over, but a shorter one may yet turn up.
  bool has_way() const { return best_length_ != no_way; }
  bool over() const { return over_; }
  // From the start to the goal if it was found, and otherwise to the gate nearest to it.
  void trace(std::vector<Waypoint>& way) const;

 private:
  // A gate as one of its two chunks knows it. It is reached across that chunk, and left across the other.
  struct Node {
    ChunkMesh* chunk;
    uint32_t entered_by;  // A node of the neighbouring chunk, or no_node in the first chunk.
  };
  static constexpr uint32_t no_node = 0xFFFF'FFFF;

  uint32_t first_node(ChunkMesh& chunk);
  void cross(ChunkMesh& chunk, std::span<const Crossing> crossings, uint32_t so_far, uint32_t entered_by);
  uint32_t key_of(uint32_t estimate) const {
    return (std::max(estimate, least_estimate_) - least_estimate_) >> key_shift_;
  }
  uint32_t nearest_node() const;
  // The gate by which a node leads into the chunk beyond it.
  uint32_t gate_beyond(uint32_t node, const ChunkMesh& beyond) const;

  MeshCache* meshes_ = nullptr;
  Place start_;
  Place goal_;
  uint32_t haste_ = 0;
  bool over_ = false;
  uint64_t search_ = 0;

  std::vector<Node> nodes_;
  std::vector<uint32_t> lengths_;  // By node; zero once it has been passed.
  uint32_t node_count_ = 0;
  std::array<Crossing, most_gates> shorter_;
  BucketQueue queue_;
  uint32_t least_estimate_ = 0;
  uint32_t key_shift_ = 0;
  uint32_t best_length_ = no_way;
  uint32_t last_node_ = no_node;

  MeshSearch from_start_;
  MeshSearch from_goal_;
  MeshSearch from_gate_;
};

}  // namespace myriad::nav
