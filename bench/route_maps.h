// The maps on which navigation is measured.
#pragma once

#include <string>
#include <vector>

#include "benchmark.h"
#include "import/scenario_file.h"

namespace myriad::bench {

struct RouteMap {
  std::string name;
  Terrain terrain;
  std::vector<RouteProblem> problems;
};

// Each NAME.map with a NAME.map.scen in the data's `maps` folder.
std::vector<RouteMap> real_maps(const Options& options);
// Those, or generated maps if there are none.
std::vector<RouteMap> route_maps(const Options& options);

}  // namespace myriad::bench
