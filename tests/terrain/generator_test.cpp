#include "terrain/generator.h"

#include <gtest/gtest.h>

#include <map>

#include "myriad/fixed/random.h"
#include "terrain/land_survey.h"

namespace myriad {
namespace {

using testing::LandSurvey;
using testing::survey_land;

constexpr int32_t window_tiles = 384;
constexpr int32_t detour_tiles = 96;

Terrain world(uint64_t seed) { return Terrain({max_world_tiles, max_world_tiles, true, seed}); }

TileRect window(uint64_t seed) {
  Random random(seed);
  constexpr int32_t last = max_world_tiles - window_tiles - detour_tiles;
  const int32_t x = seed == 0 ? last : random.between(detour_tiles, last);
  return {x, seed == 0 ? last : random.between(detour_tiles, last), window_tiles, window_tiles};
}

LandSurvey survey_many_worlds(int32_t unit_tiles) {
  LandSurvey total;
  for (uint64_t seed = 0; seed < 24; ++seed) {
    const LandSurvey one = survey_land(world(seed), window(seed), unit_tiles, detour_tiles);
    EXPECT_GE(one.joined * 100, one.open * 99) << "seed " << seed;
    total = {total.tiles + one.tiles, total.open + one.open, total.joined + one.joined};
  }
  return total;
}

TEST(Generator, AboutFourFifthsIsOpenAndInOnePiece) {
  const LandSurvey land = survey_many_worlds(1);
  EXPECT_GE(land.open * 100, land.tiles * 75);
  EXPECT_LE(land.open * 100, land.tiles * 85);
  EXPECT_GE(land.joined * 1000, land.open * 999);
}

TEST(Generator, UnitsFourTilesWideGetAlmostEverywhereTheyFit) {
  const LandSurvey land = survey_many_worlds(4);
  EXPECT_GE(land.open * 100, land.tiles * 65);
  EXPECT_GE(land.joined * 1000, land.open * 999);
}

TEST(Generator, SurveyNoticesAWallAndANarrowGap) {
  Terrain terrain({40, 10});
  terrain.set_built({10, 2, 1, 8}, true);
  EXPECT_EQ(survey_land(terrain, {0, 0, 40, 10}, 1, 0).joined, 392);
  EXPECT_EQ(survey_land(terrain, {0, 0, 40, 10}, 3, 0).joined, 27 * 8);
  terrain.set_built({10, 0, 1, 2}, true);
  EXPECT_EQ(survey_land(terrain, {0, 0, 40, 10}, 1, 0).joined, 290);
}

TEST(Generator, MakesEveryKindOfGround) {
  const Terrain terrain = world(5);
  std::map<Ground, int32_t> counts;
  for (int32_t y = 0; y < 1024; y += 2) {
    for (int32_t x = 0; x < 1024; x += 2) ++counts[terrain.tile(x, y).ground()];
  }
  EXPECT_EQ(counts.size(), 9U);
  EXPECT_FALSE(counts.contains(Ground::nothing));
}

TEST(Generator, ChunkEdgesLeaveNoSeams) {
  const Terrain terrain = world(9);
  std::array<int32_t, chunk_tiles> changes{};
  for (int32_t a = 1; a <= 1024; ++a) {
    for (int32_t b = 0; b < 1024; ++b) {
      changes[a % chunk_tiles] += terrain.tile(a, b) == terrain.tile(a - 1, b) ? 0 : 1;
      changes[a % chunk_tiles] += terrain.tile(b, a) == terrain.tile(b, a - 1) ? 0 : 1;
    }
  }
  EXPECT_LT(changes[0] * 10, changes[chunk_tiles / 2] * 12);
}

// Saved worlds store only their seed, so this value may never change.
TEST(Generator, LandIsPinned) {
  uint64_t hash = 0;
  Chunk chunk;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    const TileRect area = window(seed);
    generate_tiles(seed, chunk_of_tile(area.x, area.y), chunk);
    for (const Tile tile : chunk.tiles) hash = hash_step(hash, tile.bits);
  }
  EXPECT_EQ(hash, 1845040602298290344U);
}

}  // namespace
}  // namespace myriad
