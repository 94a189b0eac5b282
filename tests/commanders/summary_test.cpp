#include "frontier/ai/gauge.h"
#include "support/random_realms.h"
#include "support/seeds.h"

namespace myriad::testing {
namespace {

// For each tier and cell: each owner's strength and works, then wealth and open ground under owners of their own.
using Counts = std::map<std::tuple<int32_t, ChunkKey, int64_t>, std::pair<int64_t, int64_t>>;
constexpr int64_t the_land = -1;

void drop_zeros(Counts& counts) {
  std::erase_if(counts, [](const auto& entry) { return entry.second == std::pair<int64_t, int64_t>(); });
}

Counts counts_in(const SummaryMap& map) {
  Counts counts;
  for (int32_t tier = 0; tier < SummaryMap::tiers; ++tier) {
    for (const ChunkKey key : map.cells(tier)) {
      const Summary& cell = *map.find(tier, key);
      for (const SideSums& side : cell.sides) counts[{tier, key, side.owner}] = {side.strength, side.works};
      counts[{tier, key, the_land}] = {cell.wealth, cell.open_tiles};
    }
  }
  drop_zeros(counts);
  return counts;
}

// From each entity and each tile, sharing no code with the map.
Counts recount(const Survey& survey, const std::vector<ChunkKey>& regions_with_ground) {
  Counts counts;
  const auto add = [&](ChunkKey region, int64_t owner, int64_t first, int64_t second) {
    for (int32_t tier = 0, side = 1; tier < SummaryMap::tiers; ++tier, side *= 4) {
      auto& sums = counts[{tier, {region.x / side, region.y / side}, owner}];
      sums = {sums.first + first, sums.second + second};
    }
  };
  for (const Found found : survey.in_box({{0, 0}, {tiles(20'000), tiles(20'000)}})) {
    const Reading reading = frontier::gauge(survey, found);
    add(region_of(found.head->at).chunk(), found.head->owner, reading.strength, reading.works);
    add(region_of(found.head->at).chunk(), the_land, reading.wealth, 0);
  }
  for (const ChunkKey region : regions_with_ground) {
    int64_t open = 0;
    for (int32_t tile = 0; tile < 1024; ++tile)
      open += survey.world().terrain().blocked(region.x * 32 + tile % 32, region.y * 32 + tile / 32) ? 0 : 1;
    add(region, the_land, 0, open);
  }
  drop_zeros(counts);
  return counts;
}

TEST(SummaryMap, EqualsARecountThroughRandomPlay) {
  for (uint64_t seed = 1; seed <= seeds(2); ++seed) {
    RandomRealms realms(seed);
    const Survey survey(realms.world);
    SummaryMap every_tick;
    SummaryMap now_and_then;
    every_tick.catch_up(survey, frontier::gauge);
    Tick fought_at = 0;
    for (int tick = 1; tick <= 800; ++tick) {
      realms.act();
      realms.step();
      every_tick.follow(realms.world, frontier::gauge);
      for (const Found found : survey.in_box({{0, 0}, {tiles(128), tiles(128)}}))
        fought_at = frontier::gauge(survey, found).fighting ? realms.world.tick() : fought_at;
      if (tick % 20 != 0) continue;
      now_and_then.catch_up(survey, frontier::gauge);
      for (const SummaryMap* map : {&every_tick, &now_and_then})
        ASSERT_EQ(counts_in(*map), recount(survey, map->cells(0))) << "seed " << seed << ", tick " << tick;
      ASSERT_EQ(every_tick.find(SummaryMap::tiers - 1, {})->fought_at, fought_at);
    }
    EXPECT_NE(fought_at, 0U);
    // The comparison can fail: here the map has missed a tick.
    realms.place(tile_centre(64, 64));
    realms.step();
    EXPECT_NE(counts_in(every_tick), recount(survey, every_tick.cells(0)));
  }
}

TEST(SummaryMap, CountsOnlyWhatChangedAndMergesArmiesAcrossRegions) {
  Field field(Terrain({512, 512}));
  field.place_block(26, 28, 10, 60);
  const std::vector<Id> far = field.place_block(300, 300, 5, 10);
  field.place_block(100, 100, 5, 5, 2);
  field.step(30);
  const Survey survey(field.world);
  SummaryMap map;
  EXPECT_EQ(map.catch_up(survey, frontier::gauge), 6U);
  const std::vector<Army> armies = map.armies_of(1);
  ASSERT_EQ(armies.size(), 2U);
  EXPECT_EQ(armies[0].units, 60U);
  EXPECT_EQ(armies[0].strength, 60 * 40);
  EXPECT_TRUE(within(armies[0].at, tile_centre(31, 31), tiles(2)));
  field.order(frontier::Move{{far}, tile_centre(305, 305)});
  field.step(10);
  EXPECT_EQ(map.catch_up(survey, frontier::gauge), 1U);

  field.world.limit_to({[](const RegionKey& key) { return key.x > 2; }, {}});
  map.catch_up(survey, frontier::gauge);
  EXPECT_EQ(map.armies_of(1).size(), 1U);
  EXPECT_EQ(counts_in(map), recount(survey, map.cells(0)));
}

SummaryMap strewn(int32_t side) {
  SummaryMap map;
  for (int32_t nth = 0; nth < side * side; ++nth) {
    const ChunkKey key = {nth % side, nth / side};
    Random random(1, key.x, key.y);
    RegionSummary region = {{.wealth = random.chance(1, 8) ? random.below(9000) : 0}, {}};
    const Player owner = 1 + random.below(3);
    region.add({owner, random.below(4000)});
    map.put(key, region);
  }
  return map;
}

TEST(SummaryMap, AQueryAgreesWithAScanAndReadsNoMoreInALargerWorld) {
  const SummaryMap small = strewn(24);
  const SummaryMap large = strewn(240);
  const std::array<Player, 1> friends = {1};
  std::array<uint32_t, 2> read{};
  Random random(7);
  for (int query = 0; query < 100; ++query) {
    const int32_t x = random.between(0, 24 * 32 - 1);
    const Point tile = {x, random.between(0, 24 * 32 - 1)};
    const auto cost = [&](ChunkKey key) {
      const Point nearest = {std::clamp(tile.x, key.x * 32, key.x * 32 + 31),
                             std::clamp(tile.y, key.y * 32, key.y * 32 + 31)};
      const Summary& region = *small.find(0, key);
      return region.wealth < 5000 ? INT64_MAX : distance(nearest, tile) + region.against(friends).strength / 20;
    };
    const auto ask = [&](const SummaryMap& map) {
      return map.weakest_rich_area(tile_centre(tile.x, tile.y), tiles(max_world_tiles), 5000, friends, 20);
    };
    EXPECT_EQ(cost(ask(small).region.value_or(ChunkKey{})), cost(std::ranges::min(small.cells(0), {}, cost)));
    read[0] += ask(small).cells_read;
    read[1] += ask(large).cells_read;
  }
  EXPECT_LE(read[1], 2 * read[0]);
  EXPECT_FALSE(small.weakest_rich_area(tile_centre(2000, 2000), tiles(100), 1, friends, 20).region);
}

}  // namespace
}  // namespace myriad::testing
