#include <set>

#include "protocol/session/frames.h"
#include "support/frontier_worlds.h"
#include "support/seeds.h"
#include "theatre.h"
#include "twin_pawns.h"

namespace myriad::testing {
namespace {

std::vector<std::string> frames_sent(uint64_t seed, ReplicationOptions options, const std::set<Id>* only) {
  const std::unique_ptr<Simulation> world = twin_world();
  Theatre theatre(*world, options);
  theatre.add_player(1);
  for (Tick tick = 0; tick < commotion_ticks; ++tick) theatre.advance(twin_inputs(seed, tick, only));
  return theatre.frames[0];
}

TEST(StrictFog, WorldsThatDifferOnlyInWhatIsNeverSeenSendTheSameBytes) {
  for (uint64_t seed = 1; seed <= seeds(3); ++seed) {
    const std::set<Id> seen = ever_seen(seed);
    const auto same_bytes = [&](ReplicationOptions options) {
      return frames_sent(seed, options, nullptr) == frames_sent(seed, options, &seen);
    };
    for (const ReplicationMode mode : {by_default, all_streamed}) {
      EXPECT_TRUE(same_bytes({mode})) << "seed " << seed;
      EXPECT_TRUE(same_bytes({.mode = mode, .bytes_per_second = 700, .viewers_for_idle_batching = 1}))
          << "seed " << seed;
    }
    EXPECT_FALSE(same_bytes({open_and_streamed}));
    EXPECT_FALSE(same_bytes({open_fog}));
  }
}

TEST(StrictFog, OrdersLearnNothingOfAnEnemyUntilItIsInSight) {
  const Point goal = tile_centre(70, 40);
  const auto probe = [&](bool with_enemy) {
    Field field(Terrain({128, 128}));
    const std::vector<Id> units = field.place_block(20, 40, 2, 4);
    const Id enemy = field.place(goal, 2, worker);
    if (!with_enemy) field.inputs.clear();
    Theatre theatre(field.world);
    theatre.add_player(1);
    std::vector<std::string> heard;
    for (int tick = 0; tick < 300 && !Survey(field.world).sees(1, goal); ++tick) {
      std::string replies;
      if (tick % 20 == 1) {
        replies = field.order(frontier::AttackMove{{units}, goal}) + field.order(frontier::Attack{{units}, enemy}) +
                  field.order(frontier::Follow{{units}, enemy}) + field.order(frontier::Stop{{{enemy}}});
      }
      theatre.advance(std::exchange(field.inputs, {}));
      for (const Notice& notice : field.world.notices()) {
        if (notice.player == 1) replies += protocol::reply_frame(field.world.game(), {0, notice.body});
      }
      heard.push_back(replies + theatre.frames[0].back());
    }
    return heard;
  };
  const std::vector<std::string> alone = probe(false);
  const std::vector<std::string> watched = probe(true);
  ASSERT_GT(alone.size(), 100U);
  ASSERT_EQ(alone.size(), watched.size());
  EXPECT_EQ(std::ranges::mismatch(alone, watched).in1 - alone.begin(), std::ssize(alone) - 1);
}

TEST(StrictFog, AScoutKeepsTheOldPictureOfATownUntilItLooksAgain) {
  Simulation world = pawn_world();
  Theatre theatre(world);
  theatre.add_player(1);
  const Replica& replica = *theatre.clients[0].replica();
  const auto walk = [&](int32_t pace, int ticks) {
    theatre.advance({order_to(0, {{pace, 0}})});
    for (; ticks > 1; --ticks) theatre.advance();
    theatre.advance({order_to(0, {})});
  };
  const auto shows_built = [&](int32_t x, int32_t y) {
    return (replica.ground(chunk_of_tile(x, y))->built.at(static_cast<size_t>(y & 31)) >> (x & 31) & 1U) != 0;
  };
  theatre.advance({birth_of(0, tile_centre(56, 48), 1), birth_of(1, tile_centre(58, 48), 2), building({58, 44, 2, 2})});
  EXPECT_TRUE(shows_built(58, 44));

  // First within the town's own region, and then far from it.
  for (const int away : {40, 110}) {
    const bool first = away == 40;
    walk(-128, away);
    for (int tick = 0; tick < 60; ++tick) theatre.advance();
    theatre.advance({building({58, 44, 2, 2}, !first), building({58, 51, 2, 2}, first)});
    for (int tick = 0; tick < 10; ++tick) theatre.advance();
    EXPECT_EQ(shows_built(58, 44), first);
    EXPECT_EQ(shows_built(58, 51), !first);
    EXPECT_FALSE(theatre.in_sight().contains(pawn_id(1)));
    walk(128, away);
    EXPECT_EQ(*replica.ground({1, 1}), world.terrain().chunk({1, 1}));
  }
}

TEST(StrictFog, RecordsComeOnlyOfThePlayerItsAlliesAndThoseInSight) {
  Simulation world = pawn_world();
  Theatre theatre(world);
  theatre.add_player(1);
  theatre.advance({birth_of(0, tile_centre(40, 48), 1), birth_of(1, tile_centre(100, 100), 2),
                   birth_of(2, tile_centre(44, 48), 3), birth_of(3, tile_centre(55, 48), 4),
                   birth_of(4, tile_centre(45, 48), 5, {.veiled = true}), pact_of(1, 1, 2), pact_of(2, 1),
                   pact_of(3, 1), pact_of(4, 1), pact_of(5, 1)});
  for (int tick = 0; tick < 10; ++tick) theatre.advance({pact_of(3, 2), pact_of(4, 2)});
  const auto ranks = [&] {
    std::vector<int> held;
    for (Player player = 1; player <= 5; ++player)
      held.push_back(Survey(theatre.clients[0].replica()->world()).record<Pact>(player).rank);
    return held;
  };
  EXPECT_EQ(ranks(), (std::vector{1, 1, 2, 0, 0}));

  const auto walk = [&](int32_t pace) {
    theatre.advance({order_to(2, {{0, pace}})});
    for (int tick = 0; tick < 30; ++tick) theatre.advance();
    theatre.advance({order_to(2, {})});
  };
  walk(-128);
  theatre.advance({pact_of(3, 7), pact_of(2, 7)});
  EXPECT_EQ(ranks(), (std::vector{1, 7, 2, 0, 0}));
  walk(128);
  EXPECT_EQ(ranks(), (std::vector{1, 7, 7, 0, 0}));
}

}  // namespace
}  // namespace myriad::testing
