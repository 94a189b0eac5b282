#include <gtest/gtest.h>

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

}  // namespace
}  // namespace myriad
