#include <gtest/gtest.h>
#include <myriad/testing.h>

TEST(Newcomer, IsGivenAStart) {
  myriad::TestWorld world(myriad::own_game(), {.empty = false});
  const myriad::Player ada = world.join();
  world.step(20);
  EXPECT_FALSE(world.survey().regions_held_by(ada).empty());
}
