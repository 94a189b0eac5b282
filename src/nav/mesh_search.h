// Shortest any-angle ways within one mesh. Each corner that is reached casts a cone of sight through the rectangles,
// into the shadow that it threw: a taut line can go on nowhere else.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nav/mesh.h"
#include "nav/min_queue.h"

namespace myriad::nav {

inline constexpr uint32_t no_way = 0x7FFF'FFFF;

class MeshSearch {
 public:
  // Both take centres of open cells, and return the work done.
  // Finds the ways to all the mesh's spots, and to `also` if given.
  uint32_t spread(const Mesh& mesh, Point from, MeshIndex rectangle, std::optional<Point> also = {});
  // Finds only the way to `to`, if it is shorter than `longest` and can be found within `most_work`.
  uint32_t seek(const Mesh& mesh, Point from, Point to, uint32_t longest, uint32_t most_work);

  // By spot, then one more for the goal: the length in steps or no_way, and the last corner before it or no_index.
  const std::vector<uint32_t>& lengths() const { return lengths_; }
  const std::vector<MeshIndex>& previous() const { return previous_; }

 private:
  // Its edges are directions whose y counts along the heading, so it is never negative.
  struct Cone {
    Point left;
    Point right;
  };

  uint32_t run(const Mesh& mesh, Point from, MeshIndex rectangle, std::optional<Point> goal, uint32_t longest,
               uint32_t most_work);
  void turn_at(MeshIndex corner);
  void offer_all(MeshIndex rectangle);
  void offer(MeshIndex index, Point sight);
  void offer_goal();
  template <Heading heading>
  void sweep(MeshIndex rectangle, Cone cone);

  const Mesh* mesh_ = nullptr;
  Point from_;
  Point goal_;
  MeshIndex goal_rectangle_ = no_index;
  bool seeking_ = false;
  uint32_t longest_ = 0;
  uint32_t visits_ = 0;
  // Where the cone is cast from.
  Point eye_;
  MeshIndex eye_spot_ = no_index;
  uint32_t eye_length_ = 0;

  std::vector<uint32_t> lengths_;
  std::vector<MeshIndex> previous_;
  MinQueue queue_;
};

}  // namespace myriad::nav
