#include "route_maps.h"

#include <algorithm>

#include "../tests/support/made_maps.h"
#include "import/map_file.h"

namespace myriad::bench {

std::vector<RouteMap> real_maps(const Options& options) {
  std::vector<RouteMap> maps;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(options.data / "maps", absent)) {
    if (entry.path().extension() != ".scen") continue;
    const std::filesystem::path file = std::filesystem::path(entry.path()).replace_extension();
    const Terrain terrain = load_map(file).terrain;
    maps.push_back({file.stem().string(), terrain, load_route_problems(entry.path(), terrain)});
  }
  std::erase_if(maps, [](const RouteMap& map) { return map.problems.empty(); });
  std::sort(maps.begin(), maps.end(), [](const RouteMap& a, const RouteMap& b) { return a.name < b.name; });
  return maps;
}

std::vector<RouteMap> route_maps(const Options& options) {
  std::vector<RouteMap> maps = real_maps(options);
  if (!maps.empty()) return maps;

  maps.push_back({"generated land", Terrain({512, 512, true, 1}), {}});
  maps.push_back({"generated streets", testing::streets_map(512, 1), {}});
  maps.push_back({"generated rooms", testing::rooms_map(513, 15, 1), {}});
  for (RouteMap& map : maps) map.problems = testing::made_problems(map.terrain, options.brief ? 6 : 20, 50, 1);
  return maps;
}

}  // namespace myriad::bench
