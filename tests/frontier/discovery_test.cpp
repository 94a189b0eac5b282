// Units find their way round edits that their planner learns of only as they go.
#include "frontier/rules/planning/planner.h"
#include "support/seeds.h"
#include "twins.h"
#include "watching.h"

namespace myriad::testing {
namespace {

using frontier::KnownGround;
using frontier::Move;

const KnownGround& known_ground(const Field& field) {
  return Survey(field.world).service<frontier::Planner>(1)->ground;
}

TEST(Discovery, AGroupFindsTheGapInAWallThatItHasNeverSeen) {
  for (uint64_t seed = 1; seed <= seeds(); ++seed) {
    Random random(seed);
    Field field(plain(), seed);
    const int32_t gap = random.between(40, 80);
    for (int32_t y = 0; y < 128; ++y) field.build({62, y, 2, 1}, y < gap || y >= gap + 4);
    const std::vector<Id> units = field.place_block(30, 57, 8, random.between(1, 60));
    const Point goal = tile_centre(95, 60);
    field.order(Move{{units}, goal});
    EXPECT_LE(ticks_to_rest(field, units, 1500), 1500) << "seed " << seed;
    EXPECT_LE(farthest_from(field, units, goal), tiles(8)) << "seed " << seed;
    EXPECT_TRUE(field.notices.empty()) << "seed " << seed;
  }
}

TEST(Discovery, UnitsOfEverySizeCrossUnseenClutter) {
  for (uint64_t seed = 1; seed <= 3 * seeds(); ++seed) {
    Random random(seed);
    Field field(plain(96), seed, true);
    for (int rock = 0; rock < 60; ++rock)
      field.build({random.between(25, 68), random.between(5, 85), random.between(1, 5), random.between(1, 5)});
    const std::vector<Id> units = seed % 3 == 0 ? field.place_block(10, 45, 6, 30)
                                                : field.place_block(10, 45, 1, 1, 1, seed % 3 == 1 ? cart : giant);
    const Point goal = tile_centre(85, random.between(10, 85));
    field.order(Move{{units}, goal});
    EXPECT_LE(ticks_to_rest(field, units, 1300), 1300) << "seed " << seed;
    EXPECT_LE(farthest_from(field, units, goal), tiles(6)) << "seed " << seed;
  }
}

TEST(Discovery, AYardIsCalledUnreachableOnlyOnceItHasBeenSeenAllRound) {
  Field field(plain());
  field.build({60, 50, 20, 20});
  field.build({61, 51, 18, 18}, false);
  const std::vector<Id> units = field.place_block(40, 60, 3, 9);
  field.order(Move{{units}, tile_centre(76, 60)});
  field.step(200);
  EXPECT_TRUE(field.notices.empty());
  EXPECT_LE(ticks_to_rest(field, units, 900), 900);
  EXPECT_LE(farthest_from(field, units, tile_centre(80, 60)), tiles(4));
  ASSERT_FALSE(field.notices.empty());
  EXPECT_NE(field.notices[0].body.as<frontier::Unreachable>(), nullptr);
}

TEST(Discovery, ANewOrderSendsUnitsToSeeWhetherTheOnlyWayIsStillBarred) {
  for (const bool reopened : {false, true}) {
    Field field(walled({{60, 0, 3, 40}, {60, 44, 3, 128}}));
    field.build({60, 40, 3, 4});
    const std::vector<Id> unit = field.place_block(56, 42, 1, 1);
    field.order(Move{{unit}, tile_centre(30, 70)});
    ASSERT_LE(ticks_to_rest(field, unit, 300), 300);
    field.build({60, 40, 3, 4}, !reopened);
    field.order(Move{{unit}, tile_centre(90, 70)});
    EXPECT_LE(ticks_to_rest(field, unit, 500), 500);
    EXPECT_EQ(tile_of(field.at(unit[0]).x), reopened ? 90 : 59);
    EXPECT_EQ(field.notices.size(), reopened ? 0U : 1U);
  }
}

// A ring of walls 41 tiles wide. Returns them.
std::vector<Id> wall_in(Realms& realms, Point gate) {
  std::vector<Id> walls;
  for (int32_t y = 40; y <= 80; ++y) {
    for (int32_t x = 40; x <= 80; ++x) {
      if ((x % 40 == 0 || y % 40 == 0) && tile_centre(x, y) != gate)
        walls.push_back(realms.raise(wall, tile_centre(x, y)));
    }
  }
  return walls;
}

TEST(Discovery, UnitsGoStraightToTheGateOfTheirOwnTownAndToABreachInIt) {
  Realms realms(plain(), {tile_centre(12, 12)});
  wall_in(realms, tile_centre(40, 60));
  const std::vector<Id> unit = realms.place_block(60, 60, 1, 1);
  realms.step(5);
  // Out by the west gate and round to the east is 110 tiles, which take 460 ticks.
  for (const Point goal : {tile_centre(100, 60), tile_centre(60, 60)}) {
    realms.order(Move{{unit}, goal});
    realms.step(500);
    EXPECT_LE(distance(realms.at(unit[0]), goal), tiles(1));
  }
  ASSERT_EQ(realms.order(frontier::Demolish{realms.the("wall", 1, tile_centre(80, 60))}), "");
  realms.step(10);
  realms.order(Move{{unit}, tile_centre(100, 60)});
  realms.step(180);
  EXPECT_LE(distance(realms.at(unit[0]), tile_centre(100, 60)), tiles(1));
}

// As in a world that was saved before planners remembered anything.
TEST(Discovery, APlannerThatRemembersNothingStillLeadsOutOfItsTown) {
  Realms realms(plain(), {tile_centre(12, 12)});
  wall_in(realms, tile_centre(60, 40));
  const std::vector<Id> units = realms.place_block(60, 60, 3, 9);
  realms.step(5);
  realms.inputs.push_back({{.body = Value::of(Removal{})}, {service_id<frontier::Planner>(1)}});
  realms.step(2);
  realms.order(Move{{units}, tile_centre(100, 60)});
  realms.step();
  EXPECT_TRUE(known_ground(realms).rows.empty());
  EXPECT_LE(ticks_to_rest(realms, units, 1500), 1500);
  EXPECT_LE(farthest_from(realms, units, tile_centre(100, 60)), tiles(4));
}

TEST(KnownGround, ALookLearnsExactlyTheTilesWhoseCentresAreInSight) {
  Terrain terrain = plain();
  terrain.set_built({0, 0, 128, 128}, true);
  for (uint64_t seed = 1; seed <= 4 * seeds(); ++seed) {
    Random random(seed);
    const Point from = {random.between(0, tiles(70)), random.between(0, tiles(70))};
    KnownGround ground;
    ground.look(terrain, from, frontier::reported_sight, 1);
    Navigator navigator(terrain);
    Navigator& known = navigator.with_overlay(ground.overlay());
    for (int32_t y = 0; y < 80; ++y) {
      for (int32_t x = 0; x < 80; ++x) {
        const Point tile = tile_centre(x, y);
        ASSERT_EQ(!known.clear_line(tile, tile, 0), within(tile, from, frontier::reported_sight)) << "seed " << seed;
      }
    }
  }
}

TEST(KnownGround, OnlyAStrangersObstaclesExpire) {
  Terrain terrain = plain();
  paint(terrain, {10, 12, 1, 1}, Ground::forest);
  terrain.adopt_edits();
  terrain.repaint({10, 12, 1, 1}, set_of(Ground::forest), Ground::ash);
  terrain.set_built({10, 10, 1, 2}, true);
  KnownGround ground;
  ground.add_own({10, 11, 1, 1}, 5);
  ground.look(terrain, tile_centre(10, 10), frontier::sight, 5);
  ground.expire(5 + frontier::obstacle_memory_ticks);
  EXPECT_EQ(ground.rows.size(), 3U);
  ground.expire(6 + frontier::obstacle_memory_ticks);
  ChunkOverlay expected;
  expected.blocked[11] = expected.opened[12] = 1U << 10U;
  EXPECT_TRUE(ground.overlay() == std::vector{expected});
}

TEST(KnownGround, WhenFullItForgetsTheOldestOfAStrangersObstacles) {
  Terrain terrain({64, 8192});
  terrain.set_built({10, 0, 1, 8192}, true);
  KnownGround ground;
  ground.add_own({10, 0, 1, 1}, 0);
  for (int32_t y = 0; y < 8192; y += 8) ground.look(terrain, tile_centre(10, y), frontier::sight, static_cast<Tick>(y));
  ASSERT_EQ(ground.rows.size(), frontier::most_known_rows);
  EXPECT_EQ(ground.rows[0].y, 0);
  EXPECT_GT(ground.rows[1].y, 4000);
}

}  // namespace
}  // namespace myriad::testing
