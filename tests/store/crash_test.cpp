#include "store/crash.h"

#include "store/kept_world.h"

namespace myriad {
namespace {

using couriers::Fault;

class CrashingRule : public KeptWorld {
 protected:
  static Input curse(Id victim, Fault fault) { return couriers::input_to(victim, Value::of(couriers::Curse{fault})); }

  // Leaves the directory as a server does that dies in tick 13.
  void die_of(std::vector<Input> curses) {
    open();
    play_to(12);
    append(curses);
    store->scribe().drain();
    store.reset();
  }
};

TEST_F(CrashingRule, IsReportedWithItsTickAndEntity) {
  const std::unique_ptr<World> world = couriers::make_world();
  const CrashReporter reporter(*world);
  world->advance();
  const Id victim = couriers::courier_id(2);
  EXPECT_DEATH(world->advance({curse(victim, Fault::crashes)}),
               fmt::format("the rule of entity {} crashed on tick 2 ", raw(victim)));
  EXPECT_DEATH(world->advance({curse(service_id<couriers::Bank>(4), Fault::crashes)}),
               "the rule of the bank of player 4 crashed on tick 2 ");
}

TEST_F(CrashingRule, IsReportedAsJsonInAJsonLog) {
  const std::unique_ptr<World> world = couriers::make_world();
  const CrashReporter reporter(*world, true);
  EXPECT_DEATH(world->advance({curse(couriers::courier_id(2), Fault::crashes)}),
               R"(\{"time":"[-0-9]{10}T[:.0-9]{12}Z","level":"error","message":"the rule of entity [^"]*"\})");
}

TEST_F(CrashingRule, OneStartGetsPastEveryCrashOfTheTickForGood) {
  const Id bank = service_id<couriers::Bank>(4);
  die_of({curse(couriers::courier_id(1), Fault::crashes), curse(couriers::courier_id(3), Fault::crashes),
          curse(bank, Fault::crashes)});
  const World& world = open();
  EXPECT_EQ(world.tick(), 13U);
  EXPECT_SAYS(log.str(), fmt::format("entity {} crashes on tick 13", raw(couriers::courier_id(3))));
  EXPECT_SAYS(log.str(), "the bank of player 4 crashes on tick 13 (Aborted); resetting it");
  EXPECT_EQ(Survey(world).census().entities, couriers::walkers + 4 - 2);
  EXPECT_EQ(Survey(world).find(couriers::courier_id(1)).head, nullptr);

  // With the removals in the journal, the tick replays without a rehearsal.
  options.checkpoint_ticks = 1000;
  open();
  play_to(16);
  const uint64_t hash = hash_of_world(store->world());
  EXPECT_EQ(hash_of_world(open()), hash);
}

TEST_F(CrashingRule, OneThatNeverEndsIsRemovedToo) {
  options.longest_tick = std::chrono::milliseconds(300);
  die_of({curse(couriers::courier_id(0), Fault::spins)});
  EXPECT_EQ(Survey(open()).find(couriers::courier_id(0)).head, nullptr);
  EXPECT_SAYS(log.str(), "still running after 300 ms");
}

#ifndef __SANITIZE_THREAD__  // Its own record of the stack overflows first.
TEST_F(CrashingRule, OneThatOverflowsItsStackIsRemovedToo) {
  die_of({curse(couriers::courier_id(0), Fault::recurses)});
  EXPECT_EQ(Survey(open()).find(couriers::courier_id(0)).head, nullptr);
}
#endif

TEST_F(CrashingRule, TooManyAtOnceAreLeftForMendedRules) {
  std::vector<Input> curses;
  for (Player player = 1; player <= most_removals_per_tick + 1; ++player) {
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
