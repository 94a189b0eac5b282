#include "protocol/map/backfill.h"

#include "pawns.h"
#include "protocol/session/frames.h"
#include "sim/game/scripted_players.h"
#include "support/frontier_worlds.h"
#include "theatre.h"

namespace myriad::testing {
namespace {

using Step = protocol::BackfillFragment::Step;

constexpr uint32_t swarm_size = 2100;
constexpr int64_t modest_budget = 6000;

// Round player 1's pawn: too many to gain in a packet, and free to predict.
class Swarm : public ::testing::Test {
 protected:
  Swarm() {
    Random random(1);
    std::vector<Input> inputs = {birth_of(0, tile_centre(48, 48), 1)};
    for (uint32_t nth = 1; nth <= swarm_size; ++nth) {
      const Point off = {random.between(-tiles(3), tiles(3)), random.between(-tiles(3), tiles(3))};
      inputs.push_back(birth_of(nth, tile_centre(48, 48) + off, 2, any_bearing(random)));
    }
    world.advance(std::move(inputs));
    theatre.add_player(1);
  }

  static Bearing any_bearing(Random& random) {
    return {.stride = {random.between(-3, 3), random.between(-3, 3)},
            .health = static_cast<uint8_t>(2 + random.below(200))};
  }
  size_t pieces(Step step) const {
    return static_cast<size_t>(std::ranges::count_if(theatre.frames[0], [&](const std::string& frame) {
      BitReader in(frame);
      return protocol::read_frame_kind(in) == protocol::Frame::backfill &&
             protocol::read_backfill_fragment(in).step == step;
    }));
  }
  void advance_until(Step step) {
    for (int tick = 0; tick < 300 && pieces(step) == 0; ++tick) theatre.advance();
    ASSERT_EQ(pieces(step), 1U);
  }
  const MapState& replica() const { return *map_of(theatre.clients[0]); }
  uint64_t ground_revision() const { return theatre.clients[0].replica()->ground_revision(); }

  Simulation world = pawn_world();
  Theatre theatre{world, {open_fog, modest_budget}};
};

TEST_F(Swarm, IsBackfilledWithinTheBudgetAndThenCostsLittle) {
  advance_until(Step::first);
  EXPECT_GT(theatre.two_seconds_until(world.tick()), 3000U);
  // All of this happens behind the snapshot.
  theatre.advance({order_to(1, {.health = 0}), building({40, 40, 2, 2}), pact_of(2, 5)});
  theatre.advance({birth_of(5000, tile_centre(112, 112), 1)});
  while (pieces(Step::last) == 0) {
    const uint64_t revision = ground_revision();
    const std::map<Id, EntityView> drawn = theatre.in_sight();
    theatre.advance();
    ASSERT_GE(ground_revision(), revision);
    ASSERT_GE(theatre.in_sight().size() + 20, drawn.size());
    ASSERT_LT(world.tick(), 300U);
  }
  EXPECT_EQ(replica().known().size(), 2U);
  EXPECT_EQ(theatre.clients[0].replica()->counts().deaths, 1U);
  EXPECT_EQ(record_in<Pact>(replica().world().records(), 2).rank, 5);
  EXPECT_EQ(theatre.replicator.viewers_predicting(replica().known().front(), 9), std::vector<ViewerId>{0});
  for (int tick = 0; tick < 50; ++tick) {
    ASSERT_EQ(theatre.first_difference(), "");
    theatre.advance();
  }
  EXPECT_LT(theatre.two_seconds_until(world.tick()), 300U);
  EXPECT_LE(theatre.busiest_two_seconds(), 2U * modest_budget);
  EXPECT_EQ(theatre.clients[0].totals().ticks, world.tick() - 1);
  EXPECT_EQ(theatre.clients[0].totals().mismatches, 0U);
}

TEST_F(Swarm, IsLeftStreamedIfItGrowsDearOnTheWay) {
  advance_until(Step::first);
  Random random(2);
  for (int tick = 0; tick < 70; ++tick) {
    std::vector<Input> inputs;
    for (uint32_t nth = 1; nth <= 200; ++nth) inputs.push_back(order_to(nth, any_bearing(random)));
    theatre.advance(std::move(inputs));
  }
  EXPECT_EQ(pieces(Step::abandoned), 1U);
  EXPECT_EQ(pieces(Step::first), 1U);
  EXPECT_GT(stream_of(theatre.clients[0])->streamed().size(), swarm_size / 2);
  EXPECT_LE(theatre.busiest_two_seconds(), 2U * modest_budget);
}

TEST_F(Swarm, IsBackfilledAfreshAfterAReconnection) {
  advance_until(Step::more);
  ASSERT_TRUE(theatre.clients[0].receive(theatre.replicator.add_viewer({0, 1}, {})));
  advance_until(Step::last);
  EXPECT_EQ(pieces(Step::first), 2U);
  EXPECT_EQ(replica().known().size(), 1U);
  EXPECT_EQ(theatre.first_difference(), "");
}

TEST_F(Swarm, IsNoLongerWatchedOnceItsViewerHasLeftHalfway) {
  advance_until(Step::more);
  theatre.replicator.remove_viewer(0);
  EXPECT_EQ(world.regions().find(region_of(tile_centre(48, 48)))->unknown_to_a_viewer, 0);
  world.advance();
  EXPECT_TRUE(theatre.replicator.finish_tick().empty());
}

TEST(Backfill, PiecesThatMakeNoSenseAreRefusedWithTheCause) {
  Simulation world = pawn_world();
  BitWriter nothing;
  nothing.bits(0, 2);
  const std::string tick = protocol::tick_frame({.streamed = true}, nothing);
  const std::string body(1, '\0');
  const auto failure_after = [&](const std::vector<protocol::BackfillFragment>& pieces) {
    Client client({&world.game()});
    client.receive(protocol::opening_frame(world, 1));
    client.receive(tick);
    for (const protocol::BackfillFragment& piece : pieces) {
      client.receive(protocol::backfill_frame(piece));
      if (piece.step == Step::first) client.receive(tick);
    }
    return client.failure();
  };
  const auto backlog_of = [](const std::vector<std::string>& frames) {
    protocol::FrameQueue backlog;
    for (const std::string& frame : frames) backlog.add_frame(frame);
    return backlog.take_bytes(backlog.size());
  };
  const auto expect_failure = [&](const std::vector<protocol::BackfillFragment>& pieces, const std::string& cause) {
    EXPECT_EQ(failure_after(pieces), "the server sent a bad frame: " + cause);
  };
  const std::string endless(protocol::most_backfill_bytes, '\xff');
  EXPECT_EQ(failure_after({{Step::first}, {Step::last, backlog_of({body})}}), "");
  expect_failure({{Step::first}, {Step::abandoned}, {Step::last}}, "a backfill fragment came before the first");
  expect_failure({{Step::first}, {Step::last}}, "the last backfill fragment came too soon");
  expect_failure({{Step::first}, {Step::more, backlog_of({body, body})}}, "in the backfill, a tick is yet to come");
  expect_failure({{Step::first}, {Step::more, backlog_of({body + "x"})}},
                 "in the backfill, it has extra bytes at the end");
  expect_failure({{Step::first}, {Step::more, endless}, {Step::more, "x"}}, "the backfill is too long");
}

TEST(Backfill, OneWhoJoinsABattleLateComesToKnowAllOfIt) {
  const std::unique_ptr<Simulation> world = scenario("battle", 3000);
  const Survey survey(*world);
  for (int tick = 0; tick < 200; ++tick) world->advance(scripted_inputs(survey));
  Theatre theatre(*world, {open_fog, 8000});
  theatre.add_player(1);
  while (theatre.replicator.stats().backfills == 0 && world->tick() < 800) theatre.advance(scripted_inputs(survey));
  for (int tick = 0; tick < 40; ++tick) theatre.advance(scripted_inputs(survey));
  EXPECT_EQ(theatre.replicator.stats().backfills, 1U);
  EXPECT_GT(Survey(theatre.clients[0].replica()->world()).census().entities, 2700U);
  EXPECT_EQ(theatre.first_difference(), "");
  EXPECT_LE(theatre.busiest_two_seconds(), 16'000U);
}

}  // namespace
}  // namespace myriad::testing
