#include "kept_world.h"
#include "support/crates.h"

namespace myriad {
namespace {

using testing::crate;

// A crate passes from a carrier to a store in another region, which then goes onto an inner map.
std::vector<Input> transfers_for(const Simulation& world) {
  if (world.tick() == 5) return {testing::transfer_of({Passage::into(crate(1), Id::none, crate(0))})};
  if (world.tick() == 9) return {testing::transfer_of({Passage::into(crate(1), crate(0), crate(5))})};
  if (world.tick() != 14) return {};
  return {testing::transfer_of({Passage::onto(crate(5), Id::none, world.atlas().charts.at(0).origin)})};
}

TEST_F(KeptWorld, AKillOnAnyTickAroundAMoveLeavesTheItemInExactlyOnePlace) {
  const std::array games = {&testing::crate_game()};
  const auto reopen = [&] {
    store.reset();
    store.emplace(data, games, [] { return NewWorld{testing::crates(6)}; }, options);
  };
  const std::unique_ptr<Simulation> unbroken = testing::crates(6);
  reopen();
  testing::Crate::rule = [](Turn& turn, testing::Crate&) {
    if (turn.tick() == 2 && turn.self().id == crate(2)) turn.open_map({1, 1, 1000, {0}});
  };
  // A checkpoint takes several ticks, so every other kill waits long enough for one to end.
  for (Tick kill = 2; kill <= 40; kill += kill < 18 ? 1 : 11) {
    while (store->world().tick() < kill) {
      ASSERT_TRUE(play_tick(transfers_for(store->world())));
      unbroken->advance(transfers_for(*unbroken));
    }
    reopen();
    const Survey survey(store->world());
    ASSERT_EQ(survey.hash(), hash_of_world(*unbroken)) << "tick " << kill;
    EXPECT_EQ(survey.census().entities, 6U);
    EXPECT_EQ(survey.holder_of(crate(1)), kill < 6 ? Id::none : kill < 10 ? crate(0) : crate(5));
  }
  EXPECT_GT(ask("SELECT max(tick) FROM checkpoints"), 15);
  EXPECT_EQ(Survey(store->world()).on_map(store->world().atlas().charts.at(0)).size(), 1U);
}

}  // namespace
}  // namespace myriad
