#include <gtest/gtest.h>

#include "import/map_file.h"
#include "myriad/ai/siting.h"
#include "support/made_maps.h"
#include "support/seeds.h"
#include "support/shared_data.h"

namespace myriad::testing {
namespace {

GroundPatch whole(const Terrain& terrain) {
  return GroundPatch::of(terrain, {0, 0, terrain.width(), terrain.height()}, GroundPatch::Buildings::block);
}

// A wall down the middle, with a gap of this width at row 20.
Terrain two_rooms(int32_t gap) {
  Terrain terrain({80, 48});
  terrain.set_built({38, 0, 4, 48}, true);
  terrain.set_built({38, 20, 4, gap}, false);
  return terrain;
}

TEST(Analysis, AGapInAWallIsAChokeBetweenTwoAreas) {
  for (const int32_t gap : {1, 4, 9}) {
    const Analysis analysis = analyse(whole(two_rooms(gap)));
    EXPECT_EQ(analysis.areas.size(), 2U);
    ASSERT_EQ(analysis.chokes.size(), 1U);
    EXPECT_EQ(analysis.chokes[0].width_tiles, gap);
    EXPECT_TRUE(within(analysis.chokes[0].at, tile_centre(40, 20 + gap / 2), tiles(3)));
  }
}

TEST(Analysis, LoneBouldersAndEmptyPatchesDivideNothing) {
  Terrain terrain({64, 64});
  for (int32_t nth = 0; nth < 16; ++nth) terrain.set_built({8 + nth % 4 * 15, 8 + nth / 4 * 15, 3, 3}, true);
  EXPECT_EQ(analyse(whole(terrain)).areas.size(), 1U);
  EXPECT_TRUE(analyse(GroundPatch::of(terrain, {100, 100, 8, 8}, GroundPatch::Buildings::block)).areas.empty());
  // As one that came over a wire might be.
  EXPECT_TRUE(analyse({{0, 0, 256, 256}, {}}).areas.empty());
}

TEST(Analysis, EachRoomOfAMazeIsAnAreaAndEachDoorAChoke) {
  const Analysis analysis = analyse(whole(lattice_map(129, 15, 1, 0, 1)));
  EXPECT_EQ(analysis.areas.size(), 64U);
  EXPECT_EQ(analysis.chokes.size(), 63U);
}

void expect_chokes_join_what_ground_joins(const Terrain& terrain) {
  const GroundPatch patch = whole(terrain);
  const Analysis analysis = analyse(patch);
  std::vector<bool> joined(analysis.areas.size());
  joined.at(0) = true;
  for (size_t round = 0; round < analysis.areas.size(); ++round) {
    for (const Choke& choke : analysis.chokes) {
      const auto [one, other] = choke.areas;
      joined[one] = joined[other] = joined[one] || joined[other];
    }
  }
  const Walks walks(patch, patch.tile_under(analysis.areas[0].centre));
  for (size_t nth = 0; nth < joined.size(); ++nth)
    EXPECT_EQ(joined[nth], walks.steps[patch.index_of(patch.tile_under(analysis.areas[nth].centre))] >= 0);
  for (const Point tile : walks.tiles) ASSERT_GE(analysis.area_of[patch.index_of(tile)], 0);
}

TEST(Analysis, ChokesJoinExactlyTheAreasThatTheGroundJoins) {
  for (uint64_t seed = 1; seed <= seeds(4); ++seed)
    expect_chokes_join_what_ground_joins(Terrain({192, 192, true, seed}));
}

TEST(Analysis, SoTheyDoOnARealMap) {
  SKIP_WITHOUT_SHARED_DATA();
  expect_chokes_join_what_ground_joins(load_map(shared_data() / "maps/arena2.map").terrain);
}

TEST(Siting, TheGuardPostIsJustInsideTheChoke) {
  const GroundPatch patch = whole(two_rooms(4));
  const Point post = Siting(patch, tile_centre(24, 26)).guard_post(tile_centre(70, 10), 30);
  EXPECT_TRUE(within(post, tile_centre(37, 22), tiles(3)));
  EXPECT_LT(tile_of(post.x), 40);
}

TEST(Siting, BuildingOnEveryPlotClosesNoWay) {
  for (uint64_t seed = 1; seed <= seeds(4); ++seed) {
    Terrain terrain({96, 96, true, seed});
    const GroundPatch before = whole(terrain);
    const Point home = analyse(before).areas.at(0).centre;
    const std::vector<Point> plots = Siting(before, home).plots(3, 5, 200);
    EXPECT_GT(plots.size(), 20U);
    for (const Point plot : plots) terrain.set_built({tile_of(plot.x) - 1, tile_of(plot.y) - 1, 3, 3}, true);
    EXPECT_EQ(Walks(whole(terrain), before.tile_under(home)).tiles.size() + 9 * plots.size(),
              Walks(before, before.tile_under(home)).tiles.size());
  }
}

}  // namespace
}  // namespace myriad::testing
