// Tells what can be reached, on the coarsest level: regions, the connected parts of a chunk.
// Nothing is remembered between questions, so a building that splits an island needs no repair. Floods from the two
// ends take turns, so the cost follows the smaller island and not the world.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "nav/mesh_cache.h"
#include "nav/min_queue.h"

namespace myriad::nav {

class Islands {
 public:
  // The centre of the cell nearest to `goal` that can be reached from `start`, or nothing if `work` comes to
  // `until_work` first. `last_chunk` is the map's south-east one.
  std::optional<Point> nearest_reachable(MeshCache& meshes, ChunkKey last_chunk, const Place& start, Point goal,
                                         uint32_t until_work, uint32_t& work);

 private:
  enum class Mark : uint8_t { none, home, away };

  struct RegionState {
    ChunkMesh* chunk;
    MeshIndex id;
  };
  struct Flood {
    Mark mark = Mark::none;
    ChunkKey toward;
    std::vector<RegionState> regions;
    MinQueue queue;
  };
  // A region's cell nearest to the goal; or, with no region, the nearest that a chunk yet to be opened could have.
  struct Candidate {
    int64_t distance_squared;
    Point at;
    ChunkKey chunk;
    MeshIndex region;

    auto operator<=>(const Candidate&) const = default;
  };

  Mark& mark_of(RegionState region);
  void start_flood(Flood& flood, Mark mark, RegionState from, ChunkKey toward);
  void add(Flood& flood, RegionState region);
  // Returns whether it met the other flood.
  bool spread(Flood& flood);
  Candidate nearest_in(const ChunkMesh& chunk, const Rectangle& rectangle) const;
  Point nearest_at_home() const;
  void propose(const Candidate& candidate);
  void propose_chunk(ChunkKey key);
  void open_chunk(ChunkKey key);

  MeshCache* meshes_ = nullptr;
  Point goal_;
  ChunkKey goal_chunk_;
  ChunkKey last_chunk_;
  uint64_t search_ = 0;
  std::vector<Mark> marks_;
  Flood home_;
  Flood away_;
  std::vector<Candidate> candidates_;  // A heap, nearest first.
  std::vector<Candidate> by_region_;
};

}  // namespace myriad::nav
