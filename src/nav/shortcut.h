// Gates misjudge a way by a few tiles, which matters only when it is short. A short way is therefore checked by an
// exact search of all the ground that a clearly shorter one could cross.
#pragma once

#include <cstdint>
#include <vector>

#include "nav/mesh_search.h"
#include "nav/obstacles.h"
#include "nav/waypoint.h"

namespace myriad::nav {

class Shortcuts {
 public:
  // Replaces a way between two cell centres, and says whether it did. A way of up to 128 tiles ends up at most 4%
  // longer than the shortest that moves eight ways from cell to cell.
  bool improve(Obstacles& obstacles, int32_t size, std::vector<Waypoint>& way, uint32_t until_work, uint32_t& work);

 private:
  std::vector<uint64_t> rows_;
  Mesh mesh_;
  MeshSearch search_;
};

}  // namespace myriad::nav
