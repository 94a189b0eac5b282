#include "sim/places/subtree.h"
#include "support/drift_worlds.h"

namespace myriad::testing {
namespace {

TEST(DriftImports, AShipJoinsItsCompanyAndWeighsOnItsCarrierUntilItIsRemoved) {
  Space space(Space::empty());
  const Id mother = space.put(space.ship(carrier, {}), 1);
  const Id model = space.put(space.ship(skiff, {kilometres(5), 0, 0}), 2);
  space.run(2);
  const Result<Id> copy =
      import_subtree(space.world, **extract_subtree(space.world, model), {.holder = mother, .owner = 1});
  ASSERT_TRUE(copy) << copy.error();
  space.run(4);
  const Survey survey(space.world);
  EXPECT_EQ(survey.service<drift::Company>(1)->ships, std::vector{*copy});
  EXPECT_EQ(survey.find<drift::Ship>(*copy)->state.phase, drift::Phase::carried);
  EXPECT_EQ(survey.find<drift::Ship>(mother)->state.stowed, 12);

  space.post(*copy, Removal{});
  space.run(4);
  EXPECT_TRUE(survey.service<drift::Company>(1)->ships.empty());
  EXPECT_EQ(survey.find<drift::Ship>(mother)->state.stowed, 0);
}

}  // namespace
}  // namespace myriad::testing
