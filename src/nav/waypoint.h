// A point of a route that is still being worked on.
#pragma once

#include <vector>

#include "nav/mesh.h"

namespace myriad::nav {

struct Waypoint {
  Point at;           // Among cells.
  Point inward = {};  // At a corner, the diagonal that points into the obstacle.
};

// Appends the corners that a MeshSearch passed on its way to spot `to`, the last one first.
inline void append_corners(const Mesh& mesh, Point origin, const MeshIndex* previous, size_t to,
                           std::vector<Waypoint>& way) {
  for (MeshIndex corner = previous[to]; corner != no_index; corner = previous[corner]) {
    way.push_back({origin + mesh.spots[corner].at(), mesh.spots[corner].inward()});
  }
}

}  // namespace myriad::nav
