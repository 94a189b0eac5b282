#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <sstream>

#include "import/map_file.h"
#include "import/scenario_file.h"
#include "support/shared_data.h"

namespace myriad {
namespace {

TEST(RealMaps, EveryMovingAiRouteStartsAndEndsOnOpenGround) {
  SKIP_WITHOUT_SHARED_DATA();
  size_t routes = 0;
  for (const auto& entry : std::filesystem::directory_iterator(testing::shared_data() / "maps")) {
    if (entry.path().extension() != ".map") continue;
    const Terrain terrain = load_map(entry.path()).terrain;
    for (const RouteProblem& route : load_route_problems(entry.path().string() + ".scen", terrain)) {
      ASSERT_FALSE(terrain.blocked(route.start_x, route.start_y)) << entry.path();
      ASSERT_FALSE(terrain.blocked(route.goal_x, route.goal_y)) << entry.path();
      ++routes;
    }
  }
  EXPECT_GT(routes, 1000U);
}

TEST(RealMaps, EveryTiledLayerMatchesAnIndependentReading) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto folder = testing::shared_data() / "tiled";
  std::ifstream table(folder / "expected.tsv");
  std::map<std::string, std::vector<LayerSummary>> expected;
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    std::istringstream row(line);
    std::string file;
    std::getline(row, file, '\t');
    LayerSummary& layer = expected[file].emplace_back();
    std::getline(row, layer.name, '\t');
    row >> layer.nonempty >> layer.flipped >> layer.gid_sum;
  }
  EXPECT_GE(expected.size(), 17U);
  for (const auto& [file, layers] : expected) EXPECT_EQ(read_map_file(folder / file).layers, layers) << file;
}

}  // namespace
}  // namespace myriad
