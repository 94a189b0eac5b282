#include "frontier/rules/homes.h"
#include "frontier/rules/planning/planner.h"
#include "support/seeds.h"
#include "watching.h"

namespace myriad::testing {
namespace {

using frontier::Move;
using frontier::Patrol;

TEST(Movement, ALoneUnitStopsWhereItWasSent) {
  Field field(plain());
  const std::vector<Id> unit = field.place_block(10, 10, 1, 1);
  const Point goal = {tiles(40) + 17, tiles(25) + 201};
  ASSERT_EQ(field.order(Move{{unit}, goal}), "");
  EXPECT_LE(ticks_to_rest(field, unit, 150), 150);
  EXPECT_LE(distance(field.at(unit[0]), goal), steps_per_tile / 16);
}

TEST(Movement, TwoHundredPassAGapOfThreeTiles) {
  for (uint64_t seed = 1; seed <= seeds(); ++seed) {
    Random random(seed);
    const int32_t gap = random.between(40, 85);
    Field field(walled({{62, 0, 3, gap}, {62, gap + 3, 3, 128}}), seed);
    const int32_t top = random.between(40, 70);
    const std::vector<Id> units = field.place_block(30, top, random.between(10, 20), 200);
    const Point goal = tile_centre(95, random.between(45, 80));
    field.order(Move{{units}, goal});
    EXPECT_LE(ticks_to_rest(field, units, 900), 900) << "seed " << seed;
    EXPECT_LE(farthest_from(field, units, goal), tiles(14)) << "seed " << seed;
    EXPECT_GE(closest_pair(field, units), steps_per_tile / 2) << "seed " << seed;
  }
}

TEST(Movement, GroupsSentToOneSpotGatherRoundItWithoutCrushing) {
  Field field(plain());
  std::vector<Id> all;
  std::vector<std::vector<Id>> groups;
  groups.reserve(16);
  for (int32_t nth = 0; nth < 16; ++nth)
    groups.push_back(field.place_block(29 + nth % 4 * 20, 29 + nth / 4 * 20, 10, 100));
  for (const std::vector<Id>& group : groups) {
    ASSERT_EQ(field.order(Move{{group}, tile_centre(64, 64)}), "");
    all.insert(all.end(), group.begin(), group.end());
  }
  EXPECT_LE(ticks_to_rest(field, all, 600), 600);
  std::map<std::pair<int32_t, int32_t>, int> in_tile;
  for (const Id id : all) EXPECT_LE((++in_tile[{tile_of(field.at(id).x), tile_of(field.at(id).y)}]), 4);
  EXPECT_LE(farthest_from(field, all, tile_centre(64, 64)), tiles(40));
}

TEST(Movement, TwoGroupsOfAHundredCrossInACorridor) {
  for (uint64_t seed = 1; seed <= seeds(); ++seed) {
    Random random(seed);
    const int32_t width = random.between(4, 8);
    Field field(walled({{44, 0, 40, 60}, {44, 60 + width, 40, 128}}), seed);
    std::vector<Id> west = field.place_block(20, random.between(50, 65), 10, 100);
    const std::vector<Id> east = field.place_block(98, random.between(50, 65), 10, 100);
    field.order(Move{{west}, tile_centre(105, 62)});
    field.order(Move{{east}, tile_centre(23, 62)});
    std::vector<Id> all = west;
    all.insert(all.end(), east.begin(), east.end());
    EXPECT_LE(ticks_to_rest(field, all, 900), 900) << "seed " << seed << ", width " << width;
    EXPECT_LE(farthest_from(field, west, tile_centre(105, 62)), tiles(10)) << "seed " << seed;
    EXPECT_LE(farthest_from(field, east, tile_centre(23, 62)), tiles(10)) << "seed " << seed;
  }
}

TEST(Movement, AGroupWhoseWayIsWalledOffFindsAnother) {
  for (uint64_t seed = 1; seed <= seeds(); ++seed) {
    Random random(seed);
    Field field(walled({{62, 0, 3, 20}, {62, 26, 3, 34}, {62, 66, 3, 128}}), seed);
    const std::vector<Id> units = field.place_block(20, random.between(55, 70), 8, 60);
    const Point goal = tile_centre(105, random.between(55, 75));
    field.order(Move{{units}, goal});
    field.step(random.between(10, 130));
    field.build({62, 60, 3, 6});
    EXPECT_LE(ticks_to_rest(field, units, 900), 900) << "seed " << seed;
    EXPECT_LE(farthest_from(field, units, goal), tiles(8)) << "seed " << seed;
  }
}

TEST(Movement, GroupsOfEverySizeCrossGeneratedLand) {
  for (uint64_t seed = 1; seed <= 2 * seeds(); ++seed) {
    Random random(seed);
    const Terrain terrain({1024, 1024, true, seed});
    const bool large = seed % 4 == 0;
    Field field(terrain, seed, large);
    const Point start = *frontier::find_clearing(terrain, tile_centre(400, 400), 7, 100);
    std::vector<Id> units;
    for (const Point spot : frontier::SpawnArea(terrain, frontier::max_size_in_armies(field.settings))
                                .take_spots(start, large ? 15 : 80)) {
      units.push_back(field.place(spot, 1, static_cast<uint8_t>(random.below(large ? 5 : 3))));
    }
    field.step();
    const int32_t east = random.between(60, 160);
    const Point goal =
        *frontier::find_clearing(terrain, start + Point{tiles(east), tiles(random.between(-160, 160))}, 3, 50);
    const Route route = Navigator(terrain).find({start, goal, large ? 3 : 1});
    int32_t length = 0;
    for (size_t i = 1; i < route.points.size(); ++i) length += distance(route.points[i - 1], route.points[i]);
    const int limit = length / field.settings.types[large ? cart : soldier].speed * 5 / 4 + 150;
    field.order(Move{{units}, goal});
    EXPECT_LE(ticks_to_rest(field, units, limit), limit) << "seed " << seed;
    EXPECT_LE(farthest_from(field, units, route.points.back()), tiles(11)) << "seed " << seed;
  }
}

TEST(Movement, AFarGoalIsPlannedInStagesAndReached) {
  for (const uint64_t seed : {3, 4, 5}) {
    Field field(Terrain({.width = 4096, .height = 4096, .generated = true, .seed = seed}), seed);
    Navigator navigator(field.world.terrain());
    const Point start = *navigator.nearest_fit(tile_centre(500, 500), 3, 200);
    const Route whole = navigator.find({.from = start, .to = tile_centre(1500, 1200)});
    ASSERT_GT(distance(start, whole.points.back()), tiles(1100));
    int64_t shortest = 0;
    for (size_t point = 1; point < whole.points.size(); ++point)
      shortest += distance(whole.points[point - 1], whole.points[point]);
    const std::vector<Id> units = field.place_block(tile_of(start.x) - 1, tile_of(start.y) - 1, 3, 6);
    ASSERT_EQ(field.order(Move{{units}, whole.points.back()}), "");
    field.step(3);
    const auto& journeys = Survey(field.world).service<frontier::Planner>(1)->journeys;
    ASSERT_EQ(journeys.size(), 1U);
    EXPECT_LT(distance(start, journeys[0].points.back()), tiles(400));
    field.step(static_cast<int>(shortest * 13 / 10 / field.settings.types[soldier].speed));
    for (const Id unit : units) EXPECT_LT(distance(field.at(unit), whole.points.back()), tiles(5)) << "seed " << seed;
    EXPECT_TRUE(field.notices.empty());
  }
}

TEST(Movement, EveryUnitComesToRestAtItsGoalInAThicket) {
  for (uint64_t seed = 1; seed <= 3 * seeds(); ++seed) {
    Random random(seed);
    Terrain terrain = plain(96);
    for (int rock = 0; rock < 260; ++rock) {
      terrain.set_built({random.between(0, 95), random.between(0, 95), random.between(1, 5), random.between(1, 5)},
                        true);
    }
    Field field(terrain, seed);
    Navigator navigator(terrain);
    const Point start = *navigator.nearest_fit(tile_centre(15, random.between(10, 85)), 1, 10);
    const Point goal = tile_centre(80, random.between(10, 85));
    std::vector<Id> units;
    for (const Point spot : frontier::SpawnArea(terrain, frontier::max_size_in_armies(field.settings))
                                .take_spots(start, 1 + random.below(60)))
      units.push_back(field.place(spot));
    field.step();
    field.order(Move{{units}, goal});
    EXPECT_LE(ticks_to_rest(field, units, 1300), 1300) << "seed " << seed;
    EXPECT_LE(farthest_from(field, units, navigator.find({start, goal}).points.back()), tiles(12)) << "seed " << seed;
  }
}

TEST(Movement, AFormationKeepsItsShapeAndTheSlowestPace) {
  Field field(plain(256));
  std::vector<Id> units = field.place_block(20, 20, 8, 16);
  for (const Id fast : field.place_block(20, 22, 8, 16, 1, archer)) units.push_back(fast);
  std::vector<Point> before;
  before.reserve(units.size());
  for (const Id id : units) before.push_back(field.at(id) - field.at(units[0]));
  field.order(Move{{units}, tile_centre(200, 130)});
  for (int check = 0; check < 5; ++check) {
    field.step(200);
    for (size_t i = 0; i < units.size(); ++i)
      EXPECT_LE(distance(field.at(units[i]) - field.at(units[0]), before[i]), steps_per_tile / 2);
  }
  EXPECT_LE(farthest_from(field, units, tile_centre(200, 130)), tiles(5));
}

TEST(Movement, AScatteredArmyGathersAndSpreadsWithoutJitter) {
  Field field(plain(256));
  Random random(3);
  std::vector<Id> units;
  while (units.size() < 300) {
    const int32_t x = random.between(10, 240);
    units.push_back(field.place(tile_centre(x, random.between(10, 240))));
  }
  field.step();
  field.order(Move{{units}, tile_centre(128, 128)});
  EXPECT_LE(ticks_to_rest(field, units, 900), 900);
  EXPECT_LE(farthest_from(field, units, tile_centre(128, 128)), tiles(17));
  EXPECT_GE(closest_pair(field, units), steps_per_tile / 2);
  const uint64_t turns = field.world.turns_taken();
  field.step(50);
  EXPECT_EQ(field.world.turns_taken(), turns);
}

TEST(Movement, UnitsOnOneSpotPartAndComeToRest) {
  Field field(plain());
  std::vector<Id> units;
  while (units.size() < 150) units.push_back(field.place(tile_centre(64, 64)));
  EXPECT_LE(ticks_to_rest(field, units, 400), 400);
  EXPECT_GE(closest_pair(field, units), steps_per_tile / 2);
}

TEST(Movement, IdleFriendsStepAside) {
  Field field(plain());
  const std::vector<Id> crowd = field.place_block(50, 55, 12, 144);
  const std::vector<Id> walker = field.place_block(40, 61, 1, 1);
  field.order(Move{{walker}, tile_centre(72, 61)});
  // 32 tiles take 135 ticks in the open.
  EXPECT_LE(ticks_to_rest(field, walker, 175), 175);
  EXPECT_LE(distance(field.at(walker[0]), tile_centre(72, 61)), steps_per_tile / 2);
  EXPECT_LE(farthest_from(field, crowd, tile_centre(55, 60)), tiles(11));
}

TEST(Movement, AMoverGetsPastABlockerWithItsBackToAWall) {
  for (const Player blocker_owner : {1U, 2U}) {
    Field field(walled({{30, 20, 6, 20}}));
    const std::vector<Id> mover = field.place_block(28, 30, 1, 1, 1, worker);
    // On the corner that the route turns at.
    field.place(Navigator(field.world.terrain()).find({field.at(mover[0]), tile_centre(38, 28)}).points[1],
                blocker_owner, worker);
    field.order(Move{{mover}, tile_centre(38, 28)});
    EXPECT_LE(ticks_to_rest(field, mover, 150), 150);
    EXPECT_LE(distance(field.at(mover[0]), tile_centre(38, 28)), steps_per_tile / 2);
  }
}

TEST(Movement, AUnitThatIsBuiltOnWalksOut) {
  Field field(plain());
  const std::vector<Id> units = field.place_block(30, 30, 3, 9);
  field.step(5);
  field.build({29, 29, 5, 5});
  field.step(20);
  EXPECT_LE(ticks_to_rest(field, units, 100), 100);
}

TEST(Movement, ALargeUnitTakesTheGapThatItFits) {
  Field field(walled({{60, 0, 2, 30}, {60, 32, 2, 28}, {60, 63, 2, 128}}), 1, true);
  const std::vector<Id> small = field.place_block(50, 31, 1, 1, 1, cart);
  const std::vector<Id> large = field.place_block(50, 25, 1, 1, 1, giant);
  field.order(Move{{small}, tile_centre(75, 31)});
  field.order(Move{{large}, tile_centre(75, 25)});
  EXPECT_LE(ticks_to_rest(field, small, 170), 170);
  EXPECT_LT(tile_of(field.at(large[0]).x), 62);
  EXPECT_LE(ticks_to_rest(field, large, 400), 400);
  EXPECT_LE(distance(field.at(large[0]), tile_centre(75, 25)), steps_per_tile / 2);
}

TEST(Movement, AnUnreachableGoalLeadsToTheNearestPointAndSaysSo) {
  Field field(walled({{60, 50, 20, 1}, {60, 69, 20, 1}, {60, 50, 1, 20}, {79, 50, 1, 20}}));
  const std::vector<Id> units = field.place_block(20, 60, 3, 9);
  field.order(Move{{units}, tile_centre(76, 60)});
  EXPECT_LE(ticks_to_rest(field, units, 500), 500);
  EXPECT_LE(farthest_from(field, units, tile_centre(80, 60)), tiles(4));
  ASSERT_EQ(field.notices.size(), 1U);
  ASSERT_NE(field.notices[0].body.as<frontier::Unreachable>(), nullptr);
  EXPECT_EQ(tile_of(field.notices[0].body.as<frontier::Unreachable>()->nearest.x), 80);
}

TEST(Movement, QueuedWaypointsAreVisitedInOrder) {
  Field field(walled({{40, 30, 3, 40}}));
  const std::vector<Id> units = field.place_block(10, 10, 4, 16);
  const std::vector<Point> stops = {tile_centre(20, 60), tile_centre(70, 50), tile_centre(70, 10)};
  for (const Point stop : stops) field.order(Move{{units, stop != stops[0]}, stop});
  std::vector<size_t> reached(units.size());
  for (int tick = 0; tick < 900; ++tick, field.step()) {
    for (size_t i = 0; i < units.size(); ++i) {
      if (reached[i] < stops.size() && within(field.at(units[i]), stops[reached[i]], tiles(4))) ++reached[i];
    }
  }
  EXPECT_EQ(reached, std::vector<size_t>(units.size(), stops.size()));
  EXPECT_LE(farthest_from(field, units, stops.back()), tiles(4));
}

TEST(Movement, AQueuedOrderStartsAtOnceForAUnitWithNone) {
  Field field(plain());
  const std::vector<Id> unit = field.place_block(10, 10, 1, 1);
  field.order(Move{{unit}, tile_centre(12, 10)});
  ticks_to_rest(field, unit, 50);
  field.order(Move{{unit, true}, tile_centre(20, 20)});
  EXPECT_LE(ticks_to_rest(field, unit, 80), 80);
  EXPECT_LE(distance(field.at(unit[0]), tile_centre(20, 20)), steps_per_tile / 2);
}

TEST(Movement, APatrolGoesToAndFroUntilStopped) {
  Field field(walled({{30, 5, 2, 20}}));
  const std::vector<Id> units = field.place_block(10, 10, 3, 9);
  field.order(Patrol{{units}, tile_centre(50, 12)});
  int turns = 0;
  for (int tick = 0; tick < 1200; ++tick, field.step()) {
    if (within(field.at(units[0]), turns % 2 == 0 ? tile_centre(50, 12) : tile_centre(11, 11), tiles(3))) ++turns;
  }
  EXPECT_GE(turns, 5);
  field.order(frontier::Stop{{units}});
  EXPECT_LE(ticks_to_rest(field, units, 30), 30);
}

TEST(Movement, ALongWindingRouteIsHandedOutLegByLeg) {
  Terrain terrain = plain();
  for (int32_t wall = 0; wall < 10; ++wall)
    terrain.set_built({12 + wall * 10, wall % 2 * 8, 2, wall % 2 == 0 ? 20 : 128}, true);
  Field field(terrain);
  const std::vector<Id> units = field.place_block(2, 2, 5, 25);
  field.order(Move{{units}, tile_centre(120, 10)});
  EXPECT_LE(ticks_to_rest(field, units, 1300), 1300);
  EXPECT_LE(farthest_from(field, units, tile_centre(120, 10)), tiles(5));
}

TEST(Movement, DistancesHoldAtTheFarCornerOfTheLargestWorld) {
  Field field(Terrain({max_world_tiles, max_world_tiles}));
  const std::vector<Id> units = field.place_block(max_world_tiles - 60, max_world_tiles - 60, 4, 16);
  const Id stranger = field.place(tile_centre(4, 4), 2);
  field.order(Move{{units}, tile_centre(max_world_tiles - 5, max_world_tiles - 5)});
  EXPECT_LE(ticks_to_rest(field, units, 400), 400);
  EXPECT_LE(farthest_from(field, units, tile_centre(max_world_tiles - 5, max_world_tiles - 5)), tiles(4));
  EXPECT_TRUE(field.find(stranger)->idle);
}

}  // namespace
}  // namespace myriad::testing
