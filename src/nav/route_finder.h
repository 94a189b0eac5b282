// Answers one request at a time: finds the cell to head for, a way there through gates, and then the final route.
#pragma once

#include <cstdint>
#include <vector>

#include "myriad/nav/navigator.h"
#include "nav/gate_search.h"
#include "nav/islands.h"
#include "nav/shortcut.h"
#include "nav/tighten.h"

namespace myriad::nav {

class RouteFinder {
 public:
  RouteFinder(const Terrain& terrain, Obstacles& obstacles) : terrain_(terrain), obstacles_(obstacles) {}

  // `meshes` are those of the request's size.
  Route find(const RouteRequest& request, MeshCache& meshes);

 private:
  bool walk_straight(Point from, Point to);
  std::optional<Point> nearest_cell(Point near, int32_t radius_tiles);
  // Fills `way_`, and says whether it leads to the reachable cell nearest to `goal`.
  bool search(MeshCache& meshes, const Place& start, Point goal);
  bool keeps_margin(Point at);
  std::vector<Point> finish(MeshCache& meshes, Point from, std::optional<Point> to);

  const Terrain& terrain_;
  Obstacles& obstacles_;
  int32_t size_ = 0;
  uint32_t most_work_ = 0;
  uint32_t work_ = 0;

  GateSearch gates_;
  Islands islands_;
  Tightener tightener_;
  Shortcuts shortcuts_;
  std::vector<Waypoint> way_;
};

}  // namespace myriad::nav
