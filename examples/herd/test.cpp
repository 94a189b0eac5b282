#include <gtest/gtest.h>
#include <myriad/testing.h>

#include "rules.cpp"

TEST(Sheep, FollowsAWhistleIntoThePenAndALambTakesItsPlace) {
  TestWorld world(own_game());
  const Player ada = world.join();
  const Point pasture = world.avatar<Shepherd>(ada).at + Point{tiles(4), 0};
  const Id sheep = world.spawn(Sheep{.pasture = pasture}, pasture);
  world.step(30);
  EXPECT_EQ(world.get<Sheep>(sheep).at, pasture);

  world.command(ada, Whistle{});
  world.step(30);

  EXPECT_EQ(world.avatar<Shepherd>(ada).state.wool, 1);
  EXPECT_FALSE(world.alive(sheep));
  ASSERT_EQ(world.all<Sheep>().size(), 1U);
  EXPECT_EQ(world.all<Sheep>().front().at, pasture);
}

TEST(Lamb, HeedsNobodyUntilItHasWool) {
  TestWorld world(own_game());
  const Player ada = world.join();
  const Point pasture = world.avatar<Shepherd>(ada).at + Point{tiles(1), 0};
  world.spawn(Sheep{.pasture = pasture, .lamb = true}, pasture);
  for (const int32_t wool : {0, 1}) {
    world.command(ada, Whistle{});
    world.step(ticks_to_grow_wool + 10);
    EXPECT_EQ(world.avatar<Shepherd>(ada).state.wool, wool);
  }
}

TEST(Wolf, CatchesASheepUnlessAShepherdIsNear) {
  for (const bool guarded : {false, true}) {
    TestWorld world(own_game());
    const Point pasture = tile_centre(80, 80);
    const Id sheep = world.spawn(Sheep{.pasture = pasture}, pasture);
    world.spawn(Wolf{}, pasture + Point{tiles(1), 0});
    if (guarded) world.spawn(Shepherd{}, pasture, 1);
    world.step(30);
    EXPECT_EQ(world.alive(sheep), guarded);
  }
}

TEST(Shepherd, TwoOrdersBeforeItAppearsMakeOnlyOne) {
  TestWorld world(own_game());
  for (int tick = 0; tick < 6; ++tick) {
    world.command(1, Whistle{});
    world.step();
  }
  world.step(5);
  EXPECT_EQ(world.all<Shepherd>().size(), 1U);
}

TEST(Shepherd, ComesBackAfterBeingRemoved) {
  TestWorld world(own_game());
  const Player ada = world.join();
  const Id first = world.avatar<Shepherd>(ada).id;
  world.send(first, Removal{});
  world.step(2);
  EXPECT_THROW(world.avatar<Shepherd>(ada), std::runtime_error);
  world.command(ada, Whistle{});
  world.step(3);
  EXPECT_NE(world.avatar<Shepherd>(ada).id, first);
}

TEST(Bots, BringSheepHome) {
  TestWorld world(own_game(), {.scenario = "bots", .empty = false});
  world.step(600);
  int32_t wool = 0;
  for (const auto& shepherd : world.all<Shepherd>()) wool += shepherd.state.wool;
  EXPECT_GT(wool, 20);
}
