#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "sim/game/world_creation.h"
#include "sim/partition/partitioned_world.h"
#include "sim/save/save.h"
#include "support/realm_worlds.h"
#include "watching.h"

namespace myriad::testing {
namespace {

std::vector<uint64_t> hashes_of(PartitionedWorld& world, int ticks) {
  std::vector<uint64_t> hashes;
  for (int tick = 0; tick < ticks; ++tick) {
    world.advance_scripted();
    hashes.push_back(world.survey().hash());
  }
  return hashes;
}

std::unique_ptr<Simulation> reloaded(const Survey& survey) {
  const std::vector<const Game*> games = {&frontier::game()};
  auto loaded = load_world(games, save_world(survey));
  EXPECT_TRUE(loaded) << loaded.error();
  return std::move(*loaded);
}

// Hands out the work backwards, and over several threads.
class Shuffled : public Parallel {
 public:
  size_t thread_count() const override { return 3; }
  void for_each(size_t count, const Work& work) override {
    for (size_t index = count; index-- > 0;) work(index, static_cast<size_t>(scramble(index + ++calls_) % 3));
  }

 private:
  uint64_t calls_ = 0;
};

struct Workload {
  const char* name;
  int64_t units;
  int ticks;
  uint64_t pinned_hash;
};

class Determinism : public ::testing::TestWithParam<Workload> {
 protected:
  static std::unique_ptr<Simulation> start() {
    if (GetParam().units == 0) return match({{{1}, {2}, {1}}, "holy_sites"}, 7);
    return scenario(GetParam().name, GetParam().units, 7);
  }
  static std::vector<uint64_t> reference() {
    PartitionedWorld world(start(), 1);
    return hashes_of(world, GetParam().ticks);
  }
};

// The same numbers are checked on x86-64 and ARM64. A deliberate change to the rules changes them.
TEST_P(Determinism, TheHashIsPinned) {
  EXPECT_EQ(reference().back(), GetParam().pinned_hash) << std::hex << reference().back();
}

TEST_P(Determinism, OrderOfWorkIdleRegionsAndPartitionsChangeNothing) {
  const std::vector<uint64_t> expected = reference();
  Shuffled shuffled;
  for (const size_t partitions : {1U, 2U, 3U}) {
    PartitionedWorld world(start(), partitions);
    if (partitions != 2) world.run_on(shuffled);
    world.step_idle_regions(partitions == 1);
    EXPECT_EQ(hashes_of(world, GetParam().ticks), expected) << partitions << " partitions";
  }
}

// Each load starts with cold caches, while the reference's are warm.
TEST_P(Determinism, SavingAndLoadingOnEveryTickChangesNothing) {
  auto world = std::make_unique<PartitionedWorld>(start(), 1);
  for (const uint64_t expected : reference()) {
    // A long run is reloaded on about 200 of its ticks.
    if (expected / 2 % static_cast<uint64_t>(GetParam().ticks) < 200)
      world = std::make_unique<PartitionedWorld>(reloaded(world->survey()), 1 + expected % 2);
    ASSERT_EQ(hashes_of(*world, 1).front(), expected) << "tick " << world->survey().world().tick();
  }
}

INSTANTIATE_TEST_SUITE_P(Frontier, Determinism,
                         ::testing::Values(Workload{"battle", 400, 200, 0x6dd2f3f43e775eb4},
                                           Workload{"march", 1100, 150, 0xa270a97c867f5819},
                                           Workload{"match", 0, 900, 0x94664f5fd56bb095},
                                           Workload{"settled", 2000, 60, 0x1cdc5bc967a528cf}),
                         [](const auto& about) { return about.param.name; });

TEST(Caches, AColdCopyChoosesTheSameRoutesAfterTheGroundChanges) {
  Field field(Terrain({512, 512, true, 9}));
  Navigator navigator(field.world.terrain());
  const Point start = *navigator.nearest_fit(tile_centre(100, 100), 3, 40);
  const Point goal = *navigator.nearest_fit(tile_centre(300, 220), 3, 40);
  std::vector<Id> units;
  while (units.size() < 20) units.push_back(field.place(start));
  field.step();
  field.order(frontier::Move{{units}, goal});
  field.step(40);
  for (int32_t y = 60; y < 180; y += 30) field.build({tile_of(start.x) + 25, y, 2, 30});
  field.step();
  const std::unique_ptr<Simulation> cold = reloaded(Survey(field.world));
  for (int tick = 0; tick < 1600; ++tick) {
    field.step();
    cold->advance();
    ASSERT_EQ(Survey(*cold).hash(), Survey(field.world).hash()) << "tick " << tick;
  }
  EXPECT_LE(farthest_from(field, units, goal), tiles(6));
}

TEST(Workloads, ABattleKillsWithinTenSecondsAndReplacesTheFallen) {
  for (const uint64_t seed : {1U, 2U}) {
    PartitionedWorld world(scenario("battle", 1000, seed), 1);
    for (int tick = 0; tick < 100; ++tick) world.advance_scripted();
    EXPECT_GT(world.survey().census().deaths, 0U);
    for (int tick = 0; tick < 200; ++tick) world.advance_scripted();
    const Census census = world.survey().census();
    EXPECT_GT(census.deaths, 150U);
    EXPECT_GT(census.entities, 900U);
    EXPECT_LE(census.entities, 1000U);
  }
}

TEST(Workloads, EveryFieldStaysWithinItsDeclaredRangeAndEveryUnitOnOpenGround) {
  for (const char* name : {"battle", "march"}) {
    PartitionedWorld world(scenario(name, 1000, 4), 1);
    for (int tick = 0; tick < 300; ++tick) {
      world.advance_scripted();
      const Survey survey = world.survey();
      for (const Found found : survey.in_box({{0, 0}, {tiles(1024), tiles(1024)}})) {
        ASSERT_EQ(first_fault(type_of<frontier::Unit>(), state_of(*found.head)), std::nullopt);
        ASSERT_TRUE(stands_on_open_ground(survey.world().terrain(), found.head->at, 1));
      }
    }
  }
}

TEST(Workloads, ASettledWorldRunsOnlyItsActiveArmies) {
  const std::unique_ptr<Simulation> world = scenario("settled", 20'000);
  for (int tick = 0; tick < 50; ++tick) world->advance(scripted_inputs(Survey(*world)));
  EXPECT_GT(world->turns_taken(), 1000U * 25);
  EXPECT_LT(world->turns_taken(), 2000U * 50);
}

TEST(Workloads, ANewcomerGetsWorkersOnOpenGroundOnce) {
  for (uint64_t seed = 1; seed <= 6; ++seed) {
    const std::unique_ptr<Simulation> world = scenario("frontier", 90, seed);
    for (Player player = 4; player < 12; ++player) {
      for (int twice = 0; twice < 2; ++twice) world->advance(*welcome_player(Survey(*world), player));
      world->advance();
      world->advance();
      size_t workers = 0;
      size_t units = 0;
      Survey(*world).each_owned<frontier::Unit>(player, [&](const Entity<frontier::Unit>& unit) {
        ++units;
        workers += unit.state.type == worker ? 1 : 0;
        EXPECT_TRUE(stands_on_open_ground(world->terrain(), unit.at, 1));
      });
      EXPECT_GE(workers, 4U);
      EXPECT_EQ(units, 24U);
    }
  }
}

TEST(Workloads, AMapWithNoRoomIsRefused) {
  const auto world = create_world(frontier::game(), {"battle", 1000, 1, Map{plain(20), {}}, Value::of(test_balance())});
  EXPECT_EQ(world.error(), "--units: the map has no room for 1000 units on connected open ground");
}

}  // namespace
}  // namespace myriad::testing
