#include "myriad/nav/navigator.h"

#include <gtest/gtest.h>

#include <limits>

#include "route_checker.h"
#include "support/made_maps.h"

namespace myriad::testing {
namespace {

Point squarely_on(int32_t x, int32_t y, int32_t size) {
  return Point{tiles(x), tiles(y)} + Point{1, 1} * (std::max(size, 1) * steps_per_tile / 2);
}

void wall_around(Terrain& terrain, TileRect outside) {
  terrain.set_built(outside, true);
  terrain.set_built({outside.x + 1, outside.y + 1, outside.width - 2, outside.height - 2}, false);
}

Point somewhere(Random& random, const Terrain& terrain) {
  return {random.between(-tiles(2), tiles(terrain.width() + 2)),
          random.between(-tiles(2), tiles(terrain.height() + 2))};
}

Terrain cluttered(uint64_t seed) {
  constexpr std::array<int32_t, 4> largest{1, 3, 8, 30};
  constexpr std::array<int32_t, 4> in_100{5, 18, 40, 60};
  return strewn_map(70 + static_cast<int32_t>(seed % 40), largest[seed % 4], in_100[seed % 4] * (seed % 3 == 0 ? 2 : 1),
                    seed);
}

void expect_same(const Route& one, const Route& other) {
  EXPECT_EQ(one.points, other.points);
  EXPECT_EQ(one.end, other.end);
  EXPECT_EQ(one.work, other.work);
}

TEST(Navigator, OpenGroundIsCrossedInOneLeg) {
  const Terrain terrain({max_world_tiles, max_world_tiles});
  Navigator navigator(terrain);
  const std::vector<Point> ends{tile_centre(5, 9), tile_centre(max_world_tiles - 5, max_world_tiles - 70'000)};
  const Route route = navigator.find({ends[0], ends[1], 3});
  EXPECT_EQ(route.points, ends);
  EXPECT_EQ(route.end, RouteEnd::reached);
}

TEST(Navigator, AUnitPassesAGapOfItsOwnSizeAndNoNarrower) {
  // The gap slides across a chunk's edge, and the wall lies on one.
  for (int32_t gap_y = 28; gap_y < 35; ++gap_y) {
    for (int32_t gap = 1; gap <= max_unit_size; ++gap) {
      Terrain terrain({64, 64});
      terrain.set_built({32, 0, 1, 64}, true);
      terrain.set_built({32, gap_y, 1, gap}, false);
      Navigator navigator(terrain);
      for (int32_t size = 0; size <= max_unit_size; ++size) {
        const Route route = navigator.find({tile_centre(10, 5), tile_centre(50, 8), size});
        EXPECT_EQ(route.end, size <= gap ? RouteEnd::reached : RouteEnd::unreachable);
        EXPECT_FALSE(route_is_blocked(terrain, route.points, footprint_half(size)));
        EXPECT_LE(route.points.size(), 4U);
      }
    }
  }
}

TEST(Navigator, NothingSqueezesBetweenTilesThatTouchAtACorner) {
  Terrain terrain({70, 70});
  for (int32_t x = 0; x < 70; ++x) terrain.set_built({x, 69 - x, 1, 1}, true);
  Navigator navigator(terrain);
  EXPECT_FALSE(navigator.clear_line(tile_centre(34, 34), tile_centre(35, 35), 0));
  EXPECT_EQ(navigator.find({tile_centre(3, 3), tile_centre(60, 60), 0}).end, RouteEnd::unreachable);
}

TEST(Navigator, ClearLineAgreesWithTheChecker) {
  int32_t clear = 0;
  for (uint64_t seed = 0; seed < 12; ++seed) {
    const Terrain terrain = cluttered(seed);
    Navigator navigator(terrain);
    Random random(seed);
    for (int32_t line = 0; line < 4000; ++line) {
      // Coarse positions graze corners exactly.
      const int32_t grain = line % 2 == 0 ? 1 : 64;
      const int32_t reach = tiles(1 << (line % 5)) / grain;
      const Point from = somewhere(random, terrain) / grain * grain;
      const Point to = from + Point{random.between(-reach, reach), random.between(-reach, reach)} * grain;
      const int32_t size = random.between(0, max_unit_size);
      const bool expected = !leg_is_blocked(terrain, from, to, footprint_half(size));
      ASSERT_EQ(navigator.clear_line(from, to, size), expected) << "seed " << seed << ", line " << line;
      clear += expected ? 1 : 0;
    }
  }
  EXPECT_GT(clear, 5000);
}

// Returns whether the goal could be reached.
bool expect_as_the_flood_says(const Terrain& terrain, const RouteRequest& request, const Route& route,
                              const std::vector<Point>& flood) {
  EXPECT_EQ(route.points.front(), request.from);
  EXPECT_FALSE(route_is_blocked(terrain, route.points, footprint_half(request.size)));
  const auto gap = [&](Point at) { return distance_squared(at, request.to); };
  const Point nearest =
      *std::min_element(flood.begin(), flood.end(), [&](Point a, Point b) { return gap(a) < gap(b); });
  const bool reachable = !leg_is_blocked(terrain, nearest, request.to, footprint_half(request.size));
  EXPECT_EQ(route.end, reachable ? RouteEnd::reached : RouteEnd::unreachable);
  EXPECT_EQ(gap(route.points.back()), reachable ? 0 : gap(nearest));
  for (size_t index = 1; request.size > 0 && index + 1 < route.points.size(); ++index) {
    EXPECT_EQ(route.points[index] / 128 * 128, route.points[index]);
  }
  return reachable;
}

TEST(Navigator, EverySizeGoesWhereAFloodFillSaysOrAsNearAsItCan) {
  std::array<int32_t, 2> outcomes{};
  for (uint64_t seed = 0; seed < 240; ++seed) {
    const Terrain terrain = cluttered(seed);
    const auto size = static_cast<int32_t>(seed / 4 % 4);
    Navigator navigator(terrain);
    Random random(seed, 1);
    const std::optional<Point> start =
        navigator.nearest_fit(squarely_on(random.between(0, 69), random.between(0, 69), size), size, 200);
    if (!start) continue;
    const std::vector<Point> flood = flood_from(terrain, *start, size);
    for (int32_t query = 0; query < 40; ++query) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed << ", query " << query);
      const Point stand = flood[random.below(static_cast<uint32_t>(flood.size()))];
      const Point nudged = stand + Point{random.between(-128, 127), random.between(-128, 127)};
      const RouteRequest request{unit_fits(terrain, nudged, size) ? nudged : stand, somewhere(random, terrain), size};
      ++outcomes[expect_as_the_flood_says(terrain, request, navigator.find(request), flood) ? 1 : 0];
      ASSERT_FALSE(HasFailure());
    }
  }
  EXPECT_GT(outcomes[0], 1000);
  EXPECT_GT(outcomes[1], 1000);
}

TEST(Navigator, AnswersDoNotDependOnCachesOrTheOrderOfEdits) {
  for (uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed, 2);
    Terrain forward({200, 170, true, seed});
    Terrain backward = forward;
    const auto any_request = [&] {
      return RouteRequest{somewhere(random, forward), somewhere(random, forward), random.between(0, max_unit_size),
                          random.chance(1, 4) ? random.below(400) : default_route_work};
    };
    Navigator warm(forward);
    Navigator cramped(backward, 20'000);
    for (int32_t round = 0; round < 6; ++round) {
      std::vector<TileRect> edits(12);
      for (TileRect& edit : edits)
        edit = {random.between(0, 199), random.between(0, 169), random.between(1, 40), random.between(1, 5)};
      for (size_t index = 0; index < edits.size(); ++index) {
        forward.set_built(edits[index], round % 3 != 2);
        backward.set_built(edits[edits.size() - 1 - index], round % 3 != 2);
        warm.find(any_request());
        cramped.find(any_request());
      }
      for (int32_t query = 0; query < 12; ++query) {
        const RouteRequest request = any_request();
        const Route cold = Navigator(forward).find(request);
        expect_same(warm.find(request), cold);
        expect_same(cramped.find(request), cold);
        ASSERT_LE(cramped.mesh_bytes(), 20'000U);
      }
    }
  }
}

// Run on x86-64 and ARM64 alike. A deliberate change to routes or to generated land changes the number.
TEST(Navigator, RoutesAreTheSameOnEveryTarget) {
  const Terrain terrain({400, 400, true, 9});
  Navigator navigator(terrain);
  Random random(9);
  uint64_t hash = 0;
  for (int32_t query = 0; query < 200; ++query) {
    const Route route = navigator.find({somewhere(random, terrain), somewhere(random, terrain), query % 4});
    hash = hash_of(hash, route.work, static_cast<uint32_t>(route.end));
    for (const Point point : route.points) hash = hash_of(hash, point.x, point.y);
  }
  EXPECT_EQ(hash, 7286479905289398579U);
}

TEST(Navigator, CatchesUpAfterMoreEditsThanTheTerrainRemembers) {
  Terrain terrain({100, 100});
  terrain.set_built({50, 0, 1, 90}, true);
  Navigator navigator(terrain);
  const RouteRequest request{tile_centre(10, 10), tile_centre(90, 10)};
  EXPECT_EQ(navigator.find(request).end, RouteEnd::reached);
  terrain.set_built({50, 90, 1, 10}, true);
  for (int32_t edit = 0; edit < 5000; ++edit) terrain.set_built({0, 0, 1, 1}, edit % 2 == 0);
  EXPECT_EQ(navigator.find(request).end, RouteEnd::unreachable);
}

TEST(Navigator, ABuildingSplitsAnIslandAndItsRemovalJoinsItAgain) {
  Terrain terrain({256, 256});
  terrain.set_built({0, 128, 250, 1}, true);
  Navigator navigator(terrain);
  const RouteRequest request{tile_centre(10, 10), tile_centre(10, 200)};
  const Route before = navigator.find(request);
  EXPECT_EQ(before.end, RouteEnd::reached);
  terrain.set_built({250, 126, 6, 6}, true);
  const Route split = navigator.find(request);
  EXPECT_EQ(split.end, RouteEnd::unreachable);
  EXPECT_EQ(split.points, (std::vector{request.from, tile_centre(10, 127)}));
  terrain.set_built({250, 126, 6, 6}, false);
  expect_same(navigator.find(request), before);
}

TEST(Navigator, AUnitUnderABuildingLeavesByTheNearestSide) {
  Terrain terrain({64, 64});
  terrain.set_built({20, 20, 9, 9}, true);
  Navigator navigator(terrain);
  const Route route = navigator.find({tile_centre(21, 24), tile_centre(50, 24)});
  EXPECT_EQ(route.end, RouteEnd::reached);
  EXPECT_EQ(route.points[0], tile_centre(21, 24));
  EXPECT_EQ(route.points[1], tile_centre(19, 24));
  EXPECT_FALSE(route_is_blocked(terrain, route.points, footprint_half(1), 1));
  EXPECT_EQ(navigator.nearest_fit(tile_centre(21, 24), 1, 2), tile_centre(19, 24));
  EXPECT_EQ(navigator.nearest_fit(tile_centre(21, 24), 1, 1), std::nullopt);
}

TEST(Navigator, AMapWithNoRoomLeavesTheUnitWhereItIs) {
  const Terrain terrain({2, 2});
  const Route route = Navigator(terrain).find({tile_centre(0, 0), tile_centre(1, 1), 3});
  EXPECT_EQ(route.end, RouteEnd::unreachable);
  EXPECT_EQ(route.points, (std::vector{tile_centre(0, 0), tile_centre(0, 0)}));
}

TEST(Navigator, AGoalFarOffTheMapLeadsToItsEdge) {
  const Terrain terrain({100, 100});
  const Route route = Navigator(terrain).find(
      {tile_centre(5, 5), {std::numeric_limits<int32_t>::max(), std::numeric_limits<int32_t>::min()}});
  EXPECT_EQ(route.end, RouteEnd::unreachable);
  EXPECT_EQ(route.points.back(), tile_centre(99, 0));
}

TEST(Navigator, LakesAndEnclosuresCostLittleInTheLargestWorld) {
  Terrain terrain({max_world_tiles, max_world_tiles});
  constexpr int32_t far = 1'000'000;
  wall_around(terrain, {far, far, 50, 50});
  terrain.set_built({far + 200, far, 100, 100}, true);
  Navigator navigator(terrain);
  const Point outside = tile_centre(far - 100, far + 20);
  const Point inside = tile_centre(far + 10, far + 20);
  const std::vector<std::array<Point, 3>> cases{
      {outside, inside, tile_centre(far - 1, far + 20)},
      {inside, tile_centre(5, far + 20), tile_centre(far + 1, far + 20)},
      {outside, tile_centre(far + 240, far + 50), tile_centre(far + 199, far + 50)}};
  for (const auto& [from, to, end] : cases) {
    const Route route = navigator.find({from, to, 1, 8000});
    EXPECT_EQ(route.end, RouteEnd::unreachable);
    EXPECT_EQ(route.points.back(), end);
    EXPECT_LT(route.work, 1000U);
  }
}

TEST(Navigator, ALargeGeneratedWorldIsCrossedWithinTheDefaultWork) {
  const Terrain terrain({16'384, 16'384, true, 3});
  Navigator navigator(terrain);
  const Point from = navigator.nearest_fit(tile_centre(100, 300), 2, 64).value();
  const Point to = navigator.nearest_fit(tile_centre(16'200, 16'000), 2, 64).value();
  const Route route = navigator.find({from, to, 2});
  EXPECT_EQ(route.end, RouteEnd::reached);
  EXPECT_FALSE(route_is_blocked(terrain, route.points, footprint_half(2)));
  EXPECT_LT(length_in_tiles(route.points), 1.2 * length_in_tiles({from, to}));
}

TEST(Navigator, ASmallBudgetIsKeptAndAskingAgainArrives) {
  const Terrain terrain({max_world_tiles, max_world_tiles, true, 4});
  Navigator navigator(terrain);
  Point at = navigator.nearest_fit(tile_centre(900'000, 900'000), 1, 64).value();
  const Point to = navigator.nearest_fit(tile_centre(905'000, 903'000), 1, 64).value();
  int32_t requests = 0;
  for (; at != to && requests < 100; ++requests) {
    const Route route = navigator.find({at, to, 1, 400});
    EXPECT_LE(route.work, 440U);
    EXPECT_FALSE(route_is_blocked(terrain, route.points, footprint_half(1)));
    at = route.points.back();
    EXPECT_EQ(route.end, at == to ? RouteEnd::reached : RouteEnd::out_of_work);
  }
  EXPECT_EQ(at, to);
  EXPECT_GT(requests, 1);
}

}  // namespace
}  // namespace myriad::testing
