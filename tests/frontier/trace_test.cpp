#include "sim/tick/tracer.h"
#include "support/frontier_worlds.h"

namespace myriad::testing {
namespace {

TEST(Trace, ADeathLeadsBackToTheOrderThatCausedItAndTracingChangesNothing) {
  const auto play = [](Tracer* tracer) {
    Field field(Terrain({128, 128}));
    if (tracer != nullptr) field.world.trace_with(*tracer);
    const Id killer = field.place(tile_centre(20, 20), 1, archer);
    const Id bystander = field.place(tile_centre(20, 60), 1, archer);
    const Id victim = field.place(tile_centre(28, 20), 2, worker);
    field.step();
    EXPECT_EQ(field.order(frontier::Attack{{{killer}}, victim}), "");
    // Later orders, to the victim and on the killer's side, that are not the cause.
    for (int tick = 0; tick < 300 && field.find(victim) != nullptr; ++tick) {
      field.order(frontier::Stop{{{victim}}}, 2);
      field.order(frontier::Move{{{bystander}}, tile_centre(100, 60)});
      field.step();
    }
    return Survey(field.world).hash();
  };
  Tracer tracer;
  EXPECT_EQ(play(&tracer), play(nullptr));
  std::vector<std::string_view> chain;
  const Cause* first = nullptr;
  for (const Cause* cause = tracer.death().cause.get(); cause != nullptr; cause = cause->earlier.get()) {
    chain.push_back(cause->body.type().name);
    first = cause;
  }
  ASSERT_EQ(chain, (std::vector<std::string_view>{"perished", "strike", "strike", "leg", "directive", "attack"}));
  EXPECT_EQ(first->player, 1U);
  EXPECT_EQ(first->tick, 1U);
  EXPECT_EQ(first->body.as<frontier::Attack>()->target, tracer.death().id);
}

}  // namespace
}  // namespace myriad::testing
