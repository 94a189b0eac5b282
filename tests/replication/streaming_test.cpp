#include "pawns.h"
#include "support/seeds.h"
#include "theatre.h"

namespace myriad::testing {
namespace {

constexpr ReplicationOptions freely_streamed = {DeliveryMode::strict_fog, 1'000'000};

// In words; empty when player 1 is shown exactly what it sees.
std::string difference_in_sight(Theatre& theatre) {
  const Survey survey(theatre.world);
  std::map<Id, EntityView> drawn = theatre.in_sight();
  std::erase_if(drawn, [](const auto& entry) { return entry.second.has(EntityView::dying); });
  const std::vector<Found> seen = survey.seen_by(1);
  if (seen.size() != drawn.size()) return "the number of entities";
  for (const Found found : seen) {
    if (!drawn.contains(found.head->id)) return "an id";
    const EntityView& shown = drawn.at(found.head->id);
    const Look look = survey.look(found);
    const bool own = found.head->owner == 1;
    if (shown.at != protocol::on_grain(found.head->at)) return "a position";
    if (shown.owner != found.head->owner || theatre.name(shown.kind) != look.kind || shown.health != look.health ||
        (shown.veiled != 0) != look.veiled || shown.has(EntityView::striking) != look.striking)
      return "a look";
    if (theatre.name(shown.activity) != (own ? look.activity : "") || shown.details[0] != (own ? look.details[0] : 0))
      return "what only an owner is shown";
    if (shown.target != Id::none && (shown.target != look.target || !drawn.contains(shown.target))) return "a target";
  }
  return "";
}

TEST(Streaming, AClientIsShownExactlyWhatItsPlayerSees) {
  for (uint64_t seed = 1; seed <= seeds(3); ++seed) {
    Simulation world = pawn_world();
    Theatre theatre(world, freely_streamed);
    theatre.add_player(1);
    size_t targets = 0;
    for (Tick tick = 0; tick < 200; ++tick) {
      theatre.advance(pawn_commotion(seed, tick));
      // Interest takes up a new ally's regions on its next turn.
      if (tick % 80 >= 10 && tick % 80 < 10 + Interest::ticks_between_updates) continue;
      ASSERT_EQ(difference_in_sight(theatre), "") << "seed " << seed << ", tick " << tick;
      for (const auto& entry : theatre.in_sight()) targets += entry.second.target != Id::none ? 1 : 0;
    }
    EXPECT_GT(targets, 0U);
    EXPECT_GT(theatre.clients[0].totals().checksums, 0U);
    EXPECT_TRUE(map_of(theatre.clients[0])->known().empty());
  }
}

TEST(Streaming, ACrowdBeyondTheBudgetGlidesWithTheOwnAndTheNearFreshest) {
  Simulation world = pawn_world();
  Theatre theatre(world, {DeliveryMode::streamed, 4000});
  theatre.add_player(1);
  constexpr uint32_t crowd = 500;
  constexpr Point stride = {48, 0};
  std::vector<Input> inputs = {birth_of(0, tile_centre(20, 48), 1)};
  for (uint32_t nth = 1; nth <= crowd; ++nth)
    inputs.push_back(birth_of(nth, tile_centre(20, 48) + Point{0, static_cast<int32_t>(nth) * 4}, 2));
  const auto order_all = [&](Bearing bearing) {
    for (uint32_t nth = 0; nth <= crowd; ++nth) inputs.push_back(order_to(nth, bearing));
  };
  const auto run = [&](int ticks) {
    for (; ticks > 0; --ticks) theatre.advance(std::exchange(inputs, {}));
  };
  run(40);
  order_all({stride});
  run(40);

  std::map<Id, EntityView> before = theatre.in_sight();
  std::array<int64_t, 3> lag{};
  size_t pauses = 0;
  for (int tick = 0; tick < 100; ++tick) {
    run(1);
    const std::map<Id, EntityView> drawn = theatre.in_sight();
    ASSERT_EQ(drawn.size(), crowd + 1);
    for (const auto& [id, sighting] : drawn) {
      const int32_t step = sighting.at.x - before.at(id).at.x;
      ASSERT_TRUE(step >= 0 && step <= 2 * stride.x) << step;
      pauses += step == 0 ? 1 : 0;
    }
    for (const uint32_t nth : {0, 1, 2}) {
      const Id id = pawn_id(nth * crowd * 2 / 5);
      lag.at(nth) += Survey(world).find(id).head->at.x - drawn.at(id).at.x;
    }
    before = drawn;
  }
  EXPECT_LT(pauses, crowd * 100 / 10);
  EXPECT_LT(lag[0], lag[1]);
  EXPECT_LT(lag[1], lag[2]);
  order_all({});
  run(40);
  EXPECT_EQ(difference_in_sight(theatre), "");
  EXPECT_LE(theatre.busiest_two_seconds(), 8000U);
}

TEST(Streaming, AMoveAfterAnyLengthOfRestShowsAtOnceWhetherStreamedOrPredicted) {
  for (const ReplicationOptions& options : {ReplicationOptions(freely_streamed), ReplicationOptions()}) {
    Simulation world = pawn_world();
    Theatre theatre(world, options);
    theatre.add_player(1);
    theatre.advance({birth_of(0, tile_centre(48, 48), 1), birth_of(1, tile_centre(50, 48), 2)});
    // Over half the range of a byte and of 16 bits, and on across where each would wrap.
    for (const int rest : {130, 130, 33'000, 33'000}) {
      for (int tick = 0; tick < rest; ++tick) theatre.advance();
      const Point was = theatre.in_sight().at(pawn_id(1)).at;
      theatre.advance({order_to(1, {{64, 0}})});
      EXPECT_EQ(theatre.in_sight().at(pawn_id(1)).at, (was + Point{64, 0}));
      theatre.advance({order_to(1, {})});
    }
    EXPECT_EQ(theatre.clients[0].totals().mismatches, 0U);
  }
}

TEST(Streaming, WhatLeavesSightAndReturnsAppearsOnceAndCurrent) {
  for (const DeliveryMode mode : {DeliveryMode::strict_fog, DeliveryMode::predicted}) {
    Simulation world = pawn_world();
    Theatre theatre(world, {mode});
    theatre.add_player(1);
    const Point eye = {tiles(64) - world.game().sight - 32, tiles(48)};
    // Each step takes it across the edge of sight, and from one region to another.
    theatre.advance({birth_of(0, eye, 1), birth_of(1, {tiles(64) - 64, tiles(48)}, 2)});
    Random random(7);
    for (int visit = 0; visit < 60; ++visit) {
      const auto health = static_cast<uint8_t>(2 + visit);
      theatre.advance({order_to(1, {{96, 0}})});
      ASSERT_FALSE(theatre.in_sight().contains(pawn_id(1)));
      for (uint32_t away = random.below(3); away > 0; --away) theatre.advance({order_to(1, {})});
      theatre.advance({order_to(1, {.stride = {-96, 0}, .health = health})});
      ASSERT_EQ(difference_in_sight(theatre), "");
      ASSERT_EQ(theatre.in_sight().at(pawn_id(1)).health, health);
    }
  }
}

TEST(Streaming, ADeathInSightIsShownForOneTickAndOneOutOfSightNever) {
  Simulation world = pawn_world();
  Theatre theatre(world, freely_streamed);
  theatre.add_player(1);
  theatre.advance(
      {birth_of(0, tile_centre(40, 48), 1), birth_of(1, tile_centre(44, 48), 2), birth_of(2, tile_centre(60, 48), 2)});
  theatre.advance({order_to(1, {.health = 0}), order_to(2, {.health = 0})});
  EXPECT_TRUE(theatre.in_sight().at(pawn_id(1)).has(EntityView::dying));
  theatre.advance();
  EXPECT_EQ(theatre.in_sight().size(), 1U);
  EXPECT_EQ(map_of(theatre.clients[0])->streamed().deaths(), 1U);
}

TEST(Streaming, APlayersOwnStateComesWithoutIdsOrPositions) {
  Simulation world = pawn_world();
  Theatre theatre(world, freely_streamed);
  theatre.add_player(1);
  theatre.advance({birth_of(0, tile_centre(40, 48), 1), birth_of(1, tile_centre(44, 48), 2)});
  theatre.advance({order_to(0, {.stride = {64, 0}, .target = pawn_id(9), .health = 5})});
  const std::unique_ptr<Simulation> own = map_of(theatre.clients[0])->streamed().own_entities();
  ASSERT_EQ(Survey(*own).census().entities, 1U);
  const Pawn& pawn = Survey(*own).find<Pawn>(pawn_id(0))->state;
  EXPECT_EQ(pawn.health, 5);
  EXPECT_EQ(pawn.target, Id::none);
  EXPECT_EQ(pawn.stride, Point{});
}

}  // namespace
}  // namespace myriad::testing
