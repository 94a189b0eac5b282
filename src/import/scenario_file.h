// Moving AI scenario files: routes to find on one map, each with its known length.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "myriad/terrain/terrain.h"

namespace myriad {

struct RouteProblem {
  int32_t start_x = 0;
  int32_t start_y = 0;
  int32_t goal_x = 0;
  int32_t goal_y = 0;
  double shortest = 0;  // In tiles, moving eight ways without cutting corners.
};

// In the file's order. Refuses a row that is malformed or does not fit the terrain; its ends may be on blocked tiles.
std::vector<RouteProblem> load_route_problems(const std::filesystem::path& path, const Terrain& terrain);
std::vector<RouteProblem> parse_route_problems(std::string bytes, std::string_view name, const Terrain& terrain);

}  // namespace myriad
