// Pulls a way taut like a string, so that it bends only where it wraps a corner.
#pragma once

#include <cstdint>
#include <vector>

#include "nav/mesh_cache.h"
#include "nav/waypoint.h"

namespace myriad::nav {

class Tightener {
 public:
  // The way must keep the margin from closed cells, and still does if `work` comes to `until_work` and stops it early.
  void tighten(MeshCache& meshes, std::vector<Waypoint>& way, uint32_t until_work, uint32_t& work);

 private:
  std::vector<Waypoint> tighter_;
  std::vector<Waypoint> caught_;
};

}  // namespace myriad::nav
