#include "store/journal/crash.h"

#include "store/kept_world.h"

namespace myriad {
namespace {

using couriers::Fault;

class CrashingRule : public KeptWorld {
 protected:
  static Input curse(Id victim, Fault fault) { return couriers::input_to(victim, Value::of(couriers::Curse{fault})); }

  static Input deposit(Id bank, int32_t count) { return couriers::input_to(bank, Value::of(couriers::Coins{count})); }
  static Input birth_of_faulty(Id id, Fault fault) {
    return {{.body = Value::of(couriers::Courier{.fault = fault}), .at = tile_centre(500, 500), .owner = 9}, {id}};
  }
  static std::vector<int32_t> deposits_in(const Simulation& world, Player player) {
    std::vector<int32_t> counts;
    for (const couriers::Coins& coins : Survey(world).service<couriers::Bank>(player)->deposits)
      counts.push_back(coins.count);
    return counts;
  }

  // Leaves the directory as a server does that dies in tick 13.
  void die_of(std::vector<Input> curses, std::vector<Input> on_tick_12 = couriers::inputs_for(12)) {
    open();
    play_to(11);
    play_tick(std::move(on_tick_12));
    append(curses);
    store->writer().drain();
    store.reset();
  }
};

TEST_F(CrashingRule, IsReportedWithItsTickAndEntity) {
  const std::unique_ptr<Simulation> world = couriers::make_world();
  const CrashReporter reporter(*world);
  world->advance();
  const Id victim = couriers::courier_id(2);
  EXPECT_DEATH(world->advance({curse(victim, Fault::crashes)}),
               fmt::format("the rule of entity {} crashed on tick 2 ", raw(victim)));
  EXPECT_DEATH(world->advance({curse(service_id<couriers::Bank>(4), Fault::crashes)}),
               "the rule of the bank of player 4 crashed on tick 2 ");
}

TEST_F(CrashingRule, IsReportedAsJsonInAJsonLog) {
  const std::unique_ptr<Simulation> world = couriers::make_world();
  const CrashReporter reporter(*world, true);
  EXPECT_DEATH(world->advance({curse(couriers::courier_id(2), Fault::crashes)}),
               R"(\{"time":"[-0-9]{10}T[:.0-9]{12}Z","level":"error","message":"the rule of entity [^"]*"\})");
}

TEST_F(CrashingRule, OneStartGetsPastEveryCrashOfTheTickForGood) {
  const Id bank = service_id<couriers::Bank>(4);
  die_of({curse(couriers::courier_id(1), Fault::crashes), curse(couriers::courier_id(3), Fault::crashes),
          curse(bank, Fault::crashes)});
  const Simulation& world = open();
  EXPECT_EQ(world.tick(), 13U);
  EXPECT_SAYS(log.str(), fmt::format("entity {} crashes on tick 13", raw(couriers::courier_id(3))));
  EXPECT_SAYS(log.str(),
              "the bank of player 4 crashes on tick 13 (Aborted); dropping the \"curse\" that it had from a command");
  EXPECT_EQ(Survey(world).census().entities, couriers::walkers + 4);
  EXPECT_EQ(couriers::coins_in(world), couriers::walkers * couriers::coins_each + 12);

  // With the fixes in the journal, the tick replays without a dry run.
  options.checkpoint_ticks = 1000;
  open();
  play_to(16);
  const uint64_t hash = hash_of_world(store->world());
  EXPECT_EQ(hash_of_world(open()), hash);
}

TEST_F(CrashingRule, AServiceLosesOnlyTheMessagesThatCrashIt) {
  const Id bank = service_id<couriers::Bank>(40);
  die_of({deposit(bank, 2), curse(bank, Fault::crashes), deposit(bank, 3), deposit(bank, 4),
          curse(bank, Fault::crashes), deposit(bank, 5)},
         {deposit(bank, 1)});
  EXPECT_EQ(deposits_in(open(), 40), (std::vector{1, 2, 3, 4, 5}));
  EXPECT_EQ(deposits_in(open(), 40), (std::vector{1, 2, 3, 4, 5}));
}

TEST_F(CrashingRule, AFloodOfSuchMessagesDoesNotResetItEither) {
  const Id bank = service_id<couriers::Bank>(40);
  die_of(std::vector(2 * most_fixes_per_tick, curse(bank, Fault::crashes)), {deposit(bank, 1)});
  EXPECT_EQ(deposits_in(open(), 40), std::vector{1});
}

TEST_F(CrashingRule, AServiceIsResetOnlyIfItsOwnStateCrashesIt) {
  const Id bank = service_id<couriers::Bank>(40);
  die_of({deposit(bank, 1)}, {deposit(bank, couriers::ruinous_coins)});
  EXPECT_TRUE(deposits_in(open(), 40).empty());
  EXPECT_SAYS(log.str(), "it does so with no mail too, so resetting it");
}

TEST_F(CrashingRule, AnEntityThatCrashesWithNoMailIsRemovedEvenIfItsRemovalCrashes) {
  const Id faulty = derive_id(Id{9}, 12, 0);
  die_of({deposit(faulty, 1)}, {birth_of_faulty(faulty, Fault::crashes)});
  EXPECT_EQ(Survey(open()).find(faulty).head, nullptr);
  EXPECT_SAYS(log.str(), "removing it without running its `removed`");
}

TEST_F(CrashingRule, OneThatNeverEndsIsGotPastToo) {
  options.longest_tick = std::chrono::milliseconds(300);
  die_of({curse(couriers::courier_id(0), Fault::spins)});
  EXPECT_NE(Survey(open()).find(couriers::courier_id(0)).head, nullptr);
  EXPECT_SAYS(log.str(), "still running after 300 ms");
}

#ifndef __SANITIZE_THREAD__  // Its own record of the stack overflows first.
TEST_F(CrashingRule, OneThatOverflowsItsStackIsRemovedToo) {
  const Id faulty = derive_id(Id{9}, 12, 0);
  die_of({}, {birth_of_faulty(faulty, Fault::recurses)});
  EXPECT_EQ(Survey(open()).find(faulty).head, nullptr);
  EXPECT_SAYS(log.str(), "it does so with no mail too, so removing it");
}
#endif

TEST_F(CrashingRule, TooManyAtOnceAreLeftForMendedRules) {
  std::vector<Input> curses;
  for (Player player = 1; player <= most_fixes_per_tick + 1; ++player) {
    curses.push_back(curse(service_id<couriers::Bank>(player), Fault::crashes));
  }
  die_of(curses);
  EXPECT_SAYS(refusal_from([&] { open(); }), "as do 256 others. The world is saved as of the tick before");
  Game mended = couriers::game();
  ++mended.source_hash;
  options.discard_journal = true;
  EXPECT_EQ(hash_of_world(open(mended)), uninterrupted_hash(12));
  store.reset();
}

}  // namespace
}  // namespace myriad
