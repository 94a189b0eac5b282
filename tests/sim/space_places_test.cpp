#include <gtest/gtest.h>

#include "sim/save/save.h"
#include "support/crates.h"

namespace myriad::testing {
namespace {

struct Barge {
  RigidBody body;
  int32_t others_seen = 0;

  void step(Turn& turn) {
    others_seen = turn.count<Barge>(around(space_reach), [](const Head&) { return true; });
    for (const Mail& mail : turn.inbox()) {
      const auto* moved = mail.as<Moved>();
      if (moved != nullptr && moved->what == turn.self().id && moved->to == Id::none) body.at.z += metres(50);
    }
    if (turn.holder() == Id::none) body.at += body.velocity >> velocity_shift;
  }
  static bool wakes(View& /*view*/) { return false; }
  static Stowage stowage(const Nothing& /*settings*/) { return {.room = 1}; }
  static Look look(const Nothing& /*settings*/) { return {}; }
  static void describe(Describe<Barge>& barge) {
    barge.name("barge");
    barge.field("body", &Barge::body);
    barge.field("others_seen", &Barge::others_seen);
  }
};

TEST(Places, InSpaceAHeldBodyIsCarriedUnseenAndComesOutWhereItChooses) {
  Game game;
  game.name = "barges";
  game.space = {.celestials = [](const void*) { return std::span<const Celestial>(); }};
  game.set_settings<Nothing>();
  game.add_kind<Barge, Nothing>();
  game.add_places();
  Simulation start(game, Charter{1, {}, Value::of(Nothing{})}, Terrain());
  const Id carrier = crate(0);
  const Id boat = crate(1);
  const Barge fast = {{.velocity = {kilometres(3) << velocity_shift, 0, 0}}};
  start.advance(
      {{{.body = Value::of(fast), .owner = 1}, {carrier}}, {{.body = Value::of(Barge{}), .owner = 2}, {boat}}});
  start.advance({transfer_of({Passage::into(boat, Id::none, carrier)})});

  const std::array<const Game*, 1> games = {&game};
  auto loaded = load_world(games, save_world(Survey(start)));
  ASSERT_TRUE(loaded) << loaded.error();
  PartitionedWorld world(std::move(*loaded), 2);
  const auto state_of_barge = [&](Id id) { return world.survey().find<Barge>(id)->state; };
  for (int tick = 0; tick < 20; ++tick) {
    world.advance({});
    ASSERT_EQ(state_of_barge(carrier).others_seen + state_of_barge(boat).others_seen, 0);
  }
  EXPECT_EQ(world.survey().held_by(2).size(), 1U);
  world.advance({transfer_of({Passage::out(boat, carrier)})});
  world.advance({});
  const Long3 gap = state_of_barge(boat).body.at - state_of_barge(carrier).body.at;
  EXPECT_EQ(gap, (Long3{-kilometres(3), 0, metres(50)}));
  EXPECT_EQ(state_of_barge(carrier).others_seen, 1);
}

}  // namespace
}  // namespace myriad::testing
