#include <gtest/gtest.h>

#include <limits>

#include "import/map_file.h"
#include "myriad/nav/navigator.h"
#include "route_checker.h"
#include "support/made_maps.h"
#include "support/shared_data.h"

namespace myriad::testing {
namespace {

struct Verdict {
  int32_t missing = 0;
  int32_t blocked = 0;
  double mean_ratio = 0;
  double worst_ratio = 0;
};

using Solver = std::function<std::vector<Point>(Point from, Point to)>;

Verdict judge(const Terrain& terrain, const std::vector<RouteProblem>& problems, const Solver& solve) {
  Verdict verdict;
  for (const RouteProblem& problem : problems) {
    const Point from = tile_centre(problem.start_x, problem.start_y);
    const Point to = tile_centre(problem.goal_x, problem.goal_y);
    const std::vector<Point> points = solve(from, to);
    if (points.front() != from || points.back() != to) ++verdict.missing;
    // A step of room on every side, so that no way of rounding could find fault.
    if (route_is_blocked(terrain, points, 1)) ++verdict.blocked;
    const double ratio = from == to ? 1 : length_in_tiles(points) / problem.shortest;
    verdict.mean_ratio += ratio / static_cast<double>(problems.size());
    verdict.worst_ratio = std::max(verdict.worst_ratio, ratio);
  }
  return verdict;
}

void expect_short_routes(const Terrain& terrain, const std::vector<RouteProblem>& problems) {
  ASSERT_GE(problems.size(), 50U);
  Navigator navigator(terrain);
  const Verdict verdict = judge(terrain, problems, [&](Point from, Point to) {
    return navigator.find({from, to, 0, std::numeric_limits<uint32_t>::max()}).points;
  });
  std::printf("%zu routes: mean %.4f and worst %.4f of the eight-way length\n", problems.size(), verdict.mean_ratio,
              verdict.worst_ratio);
  EXPECT_EQ(verdict.missing, 0);
  EXPECT_EQ(verdict.blocked, 0);
  EXPECT_LE(verdict.mean_ratio, 0.97);
  EXPECT_LE(verdict.worst_ratio, 1.05);
}

void expect_short_routes(const Terrain& terrain, int32_t starts, int32_t goals) {
  expect_short_routes(terrain, made_problems(terrain, starts, goals, 1));
}

TEST(RouteChecker, FindsCrossingsSqueezesDetoursAndShortfalls) {
  Terrain terrain({8, 8});
  terrain.set_built({3, 4, 1, 1}, true);
  terrain.set_built({4, 3, 1, 1}, true);
  const Solver straight = [](Point from, Point to) { return std::vector{from, to}; };
  EXPECT_EQ(judge(terrain, {{0, 0, 7, 0, 7}}, straight).blocked, 0);
  EXPECT_EQ(judge(terrain, {{0, 4, 7, 4, 8}}, straight).blocked, 1);
  EXPECT_EQ(judge(terrain, {{3, 3, 4, 4, 6}}, straight).blocked, 1);
  EXPECT_TRUE(leg_is_blocked(terrain, tile_centre(3, 3), tile_centre(4, 4), 0));
  EXPECT_EQ(judge(terrain, {{0, 0, 7, 0, 7}}, [](Point from, Point) { return std::vector{from, from}; }).missing, 1);
  const Solver wandering = [](Point from, Point to) { return std::vector{from, tile_centre(3, 2), to}; };
  EXPECT_GT(judge(terrain, {{0, 0, 7, 0, 7}}, wandering).worst_ratio, 1.05);
  EXPECT_FALSE(leg_is_blocked(terrain, {tiles(1), tiles(3) - 65}, {tiles(7), tiles(3) - 65}, 64));
  EXPECT_TRUE(leg_is_blocked(terrain, {tiles(1), tiles(3) - 64}, {tiles(7), tiles(3) - 64}, 64));
}

TEST(RouteLength, EveryRealScenarioIsSolvedWithinItsBounds) {
  SKIP_WITHOUT_SHARED_DATA();
  int32_t files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(shared_data() / "maps")) {
    if (entry.path().extension() != ".scen") continue;
    SCOPED_TRACE(entry.path().filename());
    const Map map = load_map(std::filesystem::path(entry.path()).replace_extension());
    expect_short_routes(map.terrain, load_route_problems(entry.path(), map.terrain));
    ++files;
  }
  EXPECT_GT(files, 0);
}

TEST(RouteLength, MazesAreSolvedWithinBounds) {
  for (const int32_t corridor : {1, 2, 8, 32})
    expect_short_routes(maze_map(corridor == 1 ? 512 : 300, corridor, 1), 3, 30);
}

TEST(RouteLength, RoomsAreCrossedWithinBounds) {
  for (const int32_t room : {7, 15, 20, 31, 63}) expect_short_routes(rooms_map(321, room, 2), 6, 100);
}

TEST(RouteLength, RandomObstaclesArePassedWithinBounds) {
  for (const int32_t in_100 : {10, 25, 45}) expect_short_routes(strewn_map(256, 1, in_100, 3), 6, 100);
  expect_short_routes(strewn_map(512, 24, 35, 4), 6, 200);
}

TEST(RouteLength, StreetsAreFollowedWithinBounds) { expect_short_routes(streets_map(1024, 5), 4, 200); }

TEST(RouteLength, GeneratedLandIsCrossedWithinBounds) { expect_short_routes(Terrain({1024, 1024, true, 6}), 3, 300); }

}  // namespace
}  // namespace myriad::testing
