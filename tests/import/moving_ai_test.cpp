#include <gtest/gtest.h>

#include "import/map_samples.h"
#include "import/scenario_file.h"

namespace myriad::testing {
namespace {

const std::string header = "type octile\nheight 2\nwidth 4\nmap\n";

::testing::AssertionResult row_refused(const std::string& row, const std::string& cause) {
  return refuses([&] { parse_route_problems("version 1\n\n" + row, "s", Terrain({4, 2})); }, "s:3: " + cause);
}

TEST(MovingAi, EveryLetterHasItsGround) { EXPECT_EQ(picture(header + ".GT@\nSWO.\n"), ".,T#/~~^."); }

TEST(MovingAi, BadRowsAreRefusedWithTheirLine) {
  EXPECT_TRUE(refused(header + "....\n...", "m:6: this row has 3 tiles, but the width is 4"));
  EXPECT_TRUE(refused(header + "..x.\n....", "m:5: column 3 holds \"x\""));
  EXPECT_TRUE(refused(header + "....\n", "m:5: the file ends after 1 of its 2 rows"));
  EXPECT_TRUE(refused(header + "....\n....\n....", "m:7: more rows"));
  EXPECT_TRUE(refused("type octile\nheight 99999999999\n", "m:2: the height is"));
  EXPECT_TRUE(refused("type octile\nheight 16384\nwidth 16384\n", "m:3: 16384 x 16384 is over the limit"));
}

TEST(MovingAi, ScenarioRowsMayUseSpacesOrTabs) {
  const auto routes = parse_route_problems(
      "\xef\xbb\xbfversion 1.0\r\n0\tmy maps/a.map\t4\t2\t0\t1\t3\t0\t3.5\r\n7 a 4 2 1 1 1 1 0\r\n\r\n", "s",
      Terrain({4, 2}));
  ASSERT_EQ(routes.size(), 2U);
  EXPECT_EQ(std::tuple(routes[0].start_x, routes[0].start_y, routes[0].goal_x, routes[0].goal_y, routes[0].shortest),
            std::tuple(0, 1, 3, 0, 3.5));
}

TEST(MovingAi, ScenarioRowsMustFitTheMap) {
  EXPECT_TRUE(row_refused("0 a 2 4 0 0 1 1 1", "this row is for a map of 2 x 4"));
  EXPECT_TRUE(row_refused("0 a 4 2 0 0 1 2 1", "goal y is 2"));
  EXPECT_TRUE(row_refused("0 a 4 2 -1 0 1 1 1", "start x is -1"));
  EXPECT_TRUE(row_refused("0 a 4 2 0 0 1 1 nan", "the length is \"nan\""));
  EXPECT_TRUE(row_refused("0 a 4 2 0 0 1 1", "found"));
}

}  // namespace
}  // namespace myriad::testing
