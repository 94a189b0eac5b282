#include <gtest/gtest.h>

#include "sim/partition/partitioned_world.h"
#include "sim/save/chunk_codec.h"
#include "sim/save/save.h"
#include "support/critters.h"
#include "support/seeds.h"

namespace myriad::testing {
namespace {

Result<std::unique_ptr<Simulation>> load_critters(std::string_view bytes) {
  return load_world(std::vector{&critter_game()}, bytes);
}

TEST(AnyGame, GivesOneHashWhetherSkippedDividedOrReloaded) {
  for (uint64_t seed = 1; seed <= seeds(4); ++seed) {
    // Sparse worlds have sleeping regions; dense ones have busy borders.
    const int64_t count = seed % 2 == 0 ? 40 : 300;
    PartitionedWorld plain(critters(seed, count), 1);
    PartitionedWorld unskipped(critters(seed, count), 1);
    unskipped.step_idle_regions(true);
    auto divided = std::make_unique<PartitionedWorld>(critters(seed, count), 2);
    for (int tick = 1; tick <= 200; ++tick) {
      for (PartitionedWorld* world : {&plain, &unskipped, divided.get()}) world->advance({});
      if (tick % 23 == 0)
        divided =
            std::make_unique<PartitionedWorld>(std::move(*load_critters(save_world(divided->survey()))), 2 + tick % 3);
      ASSERT_EQ(unskipped.survey().hash(), plain.survey().hash()) << "seed " << seed << ", tick " << tick;
      ASSERT_EQ(divided->survey().hash(), plain.survey().hash()) << "seed " << seed << ", tick " << tick;
    }
    EXPECT_EQ(divided->damage(), "");
    EXPECT_EQ(save_world(divided->survey()), save_world(plain.survey()));
  }
}

TEST(Saves, ThatAreCutShortChangedOrForeignAreRefused) {
  const std::unique_ptr<Simulation> world = critters(1, 10);
  const std::string bytes = save_world(Survey(*world));
  ASSERT_TRUE(load_critters(bytes));
  for (size_t at = 0; at < bytes.size(); at += 1 + at / 40) {
    EXPECT_FALSE(load_critters(bytes.substr(0, at)));
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ 16);
    EXPECT_FALSE(load_critters(changed));
  }
  EXPECT_EQ(load_critters("type octile\n").error(), "not a saved world");
  EXPECT_EQ(load_world({}, bytes).error(), "saved by the game \"critters\", which this program does not have");
  std::string newer = bytes;
  newer[8] = 9;
  EXPECT_TRUE(load_critters(newer).error().starts_with("saved in format 9"));
}

TEST(Chunks, ReadBackExactly) {
  Terrain terrain({256, 256, true, 3});
  terrain.set_built({30, 30, 5, 5}, true);
  terrain.repaint({20, 20, 60, 60}, set_of(Ground::grass) | set_of(Ground::forest), Ground::flood);
  Chunk noise;
  Random random(1);
  for (Tile& tile : noise.tiles) tile.bits = static_cast<uint8_t>(random.next());
  terrain.store({2, 2}, noise);
  for (int32_t cell = 0; cell < 81; ++cell) {
    BitWriter out;
    write_chunk(out, terrain.chunk({cell % 9, cell / 9}));
    const std::string bytes = out.take();
    BitReader in(bytes);
    EXPECT_TRUE(read_chunk(in) == terrain.chunk({cell % 9, cell / 9}));
    EXPECT_TRUE(in.finish());
  }
}

TEST(Directory, AgreesWithAMapThroughRandomChanges) {
  std::array<RegionState, 2> regions = {RegionState(critter_game(), {}), RegionState(critter_game(), {})};
  Directory directory;
  std::map<Id, RegionState*> expected;
  Random random(1);
  for (int round = 0; round < 20'000; ++round) {
    const Id id{random.below(700)};
    RegionState* region = &regions.at(random.below(2));
    if (random.chance(1, 3)) {
      directory.set(id, region);
      expected[id] = region;
    } else {
      directory.erase(id, region);
      if (expected[id] == region) expected[id] = nullptr;
    }
    const Id asked{random.below(700)};
    ASSERT_EQ(directory.find(asked), expected[asked]);
  }
}

}  // namespace
}  // namespace myriad::testing
