#include "pawns.h"
#include "sim/game/scripted_players.h"
#include "sim/query/region_lookup.h"
#include "support/frontier_worlds.h"
#include "theatre.h"

namespace myriad::testing {
namespace {

Point middle_of(const Simulation& world) {
  int64_t x = 0;
  int64_t y = 0;
  const std::vector<Found> all = Survey(world).in_box({{0, 0}, {tiles(4096), tiles(4096)}});
  for (const Found found : all) {
    x += found.head->at.x;
    y += found.head->at.y;
  }
  return {static_cast<int32_t>(x / std::ssize(all)), static_cast<int32_t>(y / std::ssize(all))};
}

TEST(Budget, AScoutAtTheEdgeOfAMeleeStaysWithinItAndStaysCorrect) {
  constexpr Player scouting = 99;
  const std::unique_ptr<Simulation> world = scenario("battle", 10'000);
  const Survey survey(*world);
  const Point post = middle_of(*world) + Point{tiles(30), 0};
  Theatre theatre(*world, {open_fog});
  theatre.add_player(scouting);
  std::map<Id, int> ticks_wrong;
  size_t most_seen = 0;
  for (int tick = 0; tick < 400; ++tick) {
    std::vector<Input> inputs = scripted_inputs(survey);
    // The battle closes round its post, and another takes its place whenever it falls.
    if (regions_held_by(survey, scouting).empty()) {
      const Value scout = world->game().make(world->charter().settings, "worker", post);
      inputs.push_back({{.body = scout, .at = post, .owner = scouting}, {derive_id(Id{scouting}, world->tick(), 0)}});
    }
    theatre.advance(std::move(inputs));
    if (tick % 10 == 0) {
      ASSERT_EQ(theatre.first_difference(), "");
    }

    std::map<Id, EntityView> drawn = theatre.in_sight();
    std::map<Id, int> wrong;
    const std::vector<Found> seen = survey.seen_by(scouting);
    for (const Found found : seen) {
      const auto shown = drawn.extract(found.head->id);
      if (!shown || !within(shown.mapped().at, found.head->at, tiles(2))) wrong[found.head->id] = 0;
    }
    for (const auto& ghost : drawn) wrong[ghost.first] = 0;
    for (auto& [id, ticks] : wrong) {
      ticks = ticks_wrong[id] + 1;
      ASSERT_LE(ticks, 25) << "tick " << tick;
    }
    ticks_wrong = std::move(wrong);
    most_seen = std::max(most_seen, seen.size());
  }
  EXPECT_GT(most_seen, 200U);
  EXPECT_GT(theatre.replicator.stats().stream_bits(), 0U);
  EXPECT_EQ(theatre.clients[0].totals().mismatches, 0U);
  EXPECT_LE(theatre.busiest_two_seconds(), 32'000U);
  RecordProperty("busiest_two_seconds", static_cast<int>(theatre.busiest_two_seconds()));
}

// 300 pawns round player 1's, with no two alike.
std::vector<Input> throng(uint32_t first, Point centre) {
  Random random(first);
  std::vector<Input> inputs = {birth_of(first, centre, 1)};
  for (uint32_t nth = first + 1; nth <= first + 300; ++nth) {
    const Point at = centre + Point{random.between(-tiles(5), tiles(5)), random.between(-tiles(5), tiles(5))};
    inputs.push_back(birth_of(nth, at, 2, {.health = static_cast<uint8_t>(2 + random.below(200))}));
  }
  return inputs;
}

TEST(Budget, ACostlyViewIsStreamedWithNothingBlinkingAndIsPredictedAgainOnceCalm) {
  // Orders to a few on each tick wear the budget down; orders to all would pass it within two ticks.
  for (const uint32_t ordered : {110U, 300U}) {
    Simulation world = pawn_world();
    Theatre theatre(world, {open_fog, 4000});
    theatre.add_player(1);
    theatre.advance({birth_of(999, tile_centre(112, 112), 1)});
    theatre.advance(throng(0, tile_centre(48, 48)));
    const auto known = [&] { return map_of(theatre.clients[0])->known().size(); };
    for (int tick = 0; tick < 100; ++tick) theatre.advance();
    ASSERT_EQ(known(), 2U);

    Random random(1);
    for (int tick = 0; tick < 150; ++tick) {
      std::vector<Input> inputs;
      for (uint32_t nth = 1; nth <= ordered; ++nth)
        inputs.push_back(
            order_to(nth, {.target = Id{random.below(9999)}, .health = static_cast<uint8_t>(2 + tick / 50)}));
      theatre.advance(std::move(inputs));
      ASSERT_EQ(theatre.first_difference(), "");
      const size_t drawn = theatre.in_sight().size();
      ASSERT_TRUE(drawn == 302 || ordered == 300) << drawn << " at tick " << tick;
    }
    EXPECT_EQ(known(), 0U);
    EXPECT_EQ(theatre.replicator.stats().overflows, 1U);
    EXPECT_EQ(theatre.in_sight().at(pawn_id(1)).health, 4);

    for (int tick = 0; tick < 300; ++tick) theatre.advance();
    EXPECT_EQ(known(), 2U);
    EXPECT_EQ(theatre.first_difference(), "");
    EXPECT_LE(theatre.busiest_two_seconds(), 8000U);
  }
}

TEST(Budget, AnArmyThatTakesSecondsToStreamIsDrawnAllTheWhile) {
  Simulation world = pawn_world();
  Theatre theatre(world, {open_fog, 3000});
  theatre.add_player(1);
  constexpr uint32_t army = 900;
  Random random(1);
  for (uint32_t nth = 0; nth < army; ++nth) {
    const Point at =
        tile_centre(48, 48) + Point{random.between(-tiles(5), tiles(5)), random.between(-tiles(5), tiles(5))};
    theatre.advance({birth_of(nth, at, 1)});
  }
  ASSERT_EQ(stream_of(theatre.clients[0]), nullptr);
  const auto streamed = [&] { return stream_of(theatre.clients[0])->streamed().size(); };
  ASSERT_EQ(theatre.in_sight().size(), army);
  for (int tick = 0; tick < 100; ++tick) {
    std::vector<Input> inputs;
    inputs.reserve(army);
    for (uint32_t nth = 0; nth < army; ++nth)
      inputs.push_back(order_to(nth, {.target = Id{random.below(9999)}, .health = 2}));
    theatre.advance(std::move(inputs));
    ASSERT_EQ(theatre.in_sight().size(), army) << "at tick " << tick;
    if (tick == 10) {
      ASSERT_LT(streamed(), army);
    }
  }
  EXPECT_EQ(streamed(), army);
}

TEST(Budget, OnACrowdedServerAStillViewIsSentAFrameASecondUntilSomethingMoves) {
  for (const ReplicationMode mode : {by_default, all_streamed, open_fog}) {
    // Another player's pawn, and the viewer's own.
    for (const uint32_t mover : {7U, 0U}) {
      Simulation world = pawn_world();
      Theatre theatre(world, {.mode = mode, .viewers_for_idle_batching = 1});
      theatre.add_player(1);
      theatre.advance(throng(0, tile_centre(48, 48)));
      for (int rest = 130; rest < 140; ++rest) {
        for (int tick = 0; tick < rest - 40; ++tick) theatre.advance();
        theatre.frames[0].clear();
        for (int tick = 0; tick < 40; ++tick) theatre.advance();
        EXPECT_LE(theatre.frames[0].size(), 5U);
        for (int tick = 0; tick < 60; ++tick) {
          theatre.advance(tick == 0 ? std::vector{order_to(mover, {{rest % 2 * 20 - 10, 0}})} : std::vector<Input>());
          ASSERT_EQ(theatre.clients[0].replica()->world().tick(), world.tick());
        }
        theatre.advance({order_to(mover, {})});
        ASSERT_EQ(theatre.first_difference(), "");
      }
      EXPECT_EQ(theatre.clients[0].totals().mismatches, 0U);
    }
  }
}

TEST(Budget, AViewTooLargeForAPacketIsStreamedUntilItHasAllCome) {
  Simulation world = pawn_world();
  for (int32_t nth = 0; nth < 4; ++nth)
    world.advance(throng(1000 * static_cast<uint32_t>(nth), tile_centre(16 + 32 * nth, 48)));
  Theatre theatre(world, {open_fog, 2400});
  theatre.add_player(1);
  for (int tick = 0; tick < 3; ++tick) theatre.advance();
  EXPECT_GT(stream_of(theatre.clients[0])->streamed().size(), 0U);
  for (int tick = 0; tick < 150; ++tick) theatre.advance();
  EXPECT_EQ(map_of(theatre.clients[0])->known().size(), 4U);
  EXPECT_EQ(theatre.first_difference(), "");
  EXPECT_LE(theatre.busiest_two_seconds(), 4800U);
}

}  // namespace
}  // namespace myriad::testing
