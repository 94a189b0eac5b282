#include <gtest/gtest.h>
#include <myriad/testing.h>

#include "rules.cpp"

TEST(Hero, WalksToAGemAndScores) {
  TestWorld world(own_game());
  const Player ada = world.join();
  const Point there = world.avatar<Hero>(ada).at + Point{tiles(5), 0};
  const Id gem = world.spawn(Gem{}, there + Point{200, 0});

  world.command(ada, Walk{there});
  world.step(20);

  EXPECT_EQ(world.avatar<Hero>(ada).at, there);
  EXPECT_GE(world.avatar<Hero>(ada).state.score, 1);
  EXPECT_FALSE(world.alive(gem));
}

TEST(Hero, CannotLeaveTheMap) {
  TestWorld world(own_game());
  EXPECT_EQ(world.refusal(world.join(), Walk{{-1, 0}}), "to is off the map, which is 96 by 96 tiles");
}
