#include "myriad/maps.h"

#include <gtest/gtest.h>

#include "myriad/fixed/random.h"
#include "terrain/land_survey.h"

namespace myriad {
namespace {

constexpr Tile rock(Ground::rock);

std::string picture(const MapBuilder& builder) {
  const Terrain terrain = builder.build().terrain;
  std::string rows;
  for (int32_t y = 0; y < terrain.height(); ++y) {
    if (y > 0) rows += '/';
    for (int32_t x = 0; x < terrain.width(); ++x) rows += terrain.blocked(x, y) ? '#' : '.';
  }
  return rows;
}

TEST(MapBuilder, ShapesAreClippedToTheMap) {
  EXPECT_EQ(picture(MapBuilder({4, 2}).rectangle({-5, 1, 7, 9}, rock)), "..../##..");
  EXPECT_EQ(picture(MapBuilder({4, 4}).disc({0, 0}, 2, rock)), "###./###./##../....");
  EXPECT_EQ(picture(MapBuilder({3, 3}).line({1, 1}, {1, 1}, 1, rock)), ".../.#./...");
}

TEST(MapBuilder, AUnitAsWideAsARoadCanFollowIt) {
  for (int32_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const int32_t width = random.between(1, 4);
    std::vector<TileSpot> stops(3);
    for (TileSpot& stop : stops) stop = {random.between(3, 66), random.between(3, 66)};
    const Terrain terrain = MapBuilder({70, 70}).fill(rock).road(stops, width).build().terrain;
    for (const TileSpot stop : stops) ASSERT_FALSE(terrain.blocked(stop.x, stop.y)) << seed;
    const auto land = testing::survey_land(terrain, {0, 0, 70, 70}, width, 0);
    ASSERT_EQ(land.joined, land.open) << seed;
    ASSERT_GT(land.open, std::abs(stops[0].x - stops[1].x) + std::abs(stops[0].y - stops[1].y)) << seed;
  }
}

TEST(MapBuilder, APictureWithAnUnknownLetterPaintsNothing) {
  MapBuilder builder({4, 2});
  builder.fill(rock);
  EXPECT_FALSE(builder.draw({0, 0}, "..x"));
  EXPECT_TRUE(builder.draw({1, 0}, "\n. =\n~:"));
  EXPECT_EQ(picture(builder), "#.#./##.#");
  EXPECT_EQ(builder.build().terrain.tile(1, 1).ground(), Ground::water);
}

TEST(MapBuilder, PaintingAVastGeneratedWorldStoresOnlyWhatItTouches) {
  const TerrainSpec spec{max_world_tiles, max_world_tiles, true, 7};
  const Map map = MapBuilder(spec)
                      .rectangle({64'000, 64'000, 2, 2}, rock)
                      .mark({"start", "", tile_centre(5, 5), {}})
                      .mark({"start", "", tile_centre(-5, 5), {}})
                      .build();
  EXPECT_EQ(map.terrain.stored_keys().size(), 1U);
  EXPECT_EQ(map.terrain.tile(64'001, 64'001), rock);
  EXPECT_EQ(map.terrain.tile(64'002, 64'001), Terrain(spec).tile(64'002, 64'001));
  EXPECT_EQ(map.markers.size(), 1U);
}

}  // namespace
}  // namespace myriad
