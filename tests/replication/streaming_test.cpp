#include <set>

#include "pawns.h"
#include "sim/game/scripted_players.h"
#include "support/frontier_worlds.h"
#include "support/map_gauge.h"
#include "support/seeds.h"
#include "theatre.h"

namespace myriad::testing {
namespace {

constexpr ReplicationOptions freely_streamed = {all_streamed, 1'000'000};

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
    if (!within(shown.at, found.head->at, steps_per_tile / 4)) return "a position";
    if (shown.owner != found.head->owner || theatre.name(shown.kind) != look.kind || shown.health != look.health ||
        (shown.veiled != 0) != look.veiled || shown.has(EntityView::striking) != look.striking)
      return "a look";
    if (theatre.name(shown.activity) != (own ? look.activity : "") || shown.details[0] != (own ? look.details[0] : 0))
      return "what only an owner is shown";
    const bool target_in_sight = drawn.contains(look.target);
    if (target_in_sight ? shown.target != look.target : shown.target != Id::none && shown.target != look.target)
      return "a target";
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
      ASSERT_EQ(difference_in_sight(theatre), "") << "seed " << seed << ", tick " << tick;
      for (const auto& entry : theatre.in_sight()) targets += entry.second.target != Id::none ? 1 : 0;
    }
    EXPECT_GT(targets, 0U);
    EXPECT_GT(theatre.clients[0].totals().checksums, 0U);
    EXPECT_TRUE(map_of(theatre.clients[0])->known().empty());
  }
}

TEST(Streaming, ABattleIsShownWithinAQuarterTileSmoothlyAndWithNothingLost) {
  for (const ReplicationMode mode : {by_default, all_streamed}) {
    const std::unique_ptr<Simulation> world = scenario("battle", 600);
    Theatre theatre(*world, {mode});
    theatre.add_player(1);
    MapGauge gauge;
    for (int tick = 0; tick < 300; ++tick) {
      theatre.advance(scripted_inputs(Survey(*world)));
      gauge.read(*world, theatre.clients[0], 1);
    }
    std::ranges::sort(gauge.errors);
    EXPECT_LE(gauge.errors[gauge.errors.size() * 99 / 100], 0.25);
    EXPECT_LE(std::ranges::max(gauge.resting_errors), 0.125);
    for (const frontier::UnitType& type : Survey(*world).settings<frontier::Settings>().types)
      EXPECT_LE(gauge.longest_drawn_steps[type.name], 2 * type.speed) << type.name;
    EXPECT_EQ(gauge.missing + gauge.ghosts + gauge.in_walls, 0U);
    EXPECT_EQ(gauge.wrong_healths + gauge.wrong_strikes + gauge.deaths_lost, 0U);
    EXPECT_GT(gauge.strikes, 1000U);
    EXPECT_GT(gauge.deaths, 100U);
  }
}

TEST(Streaming, ViewersOfOnePlayerComeToShareTheirPacketsAndTheFirstIsNeverRestarted) {
  Simulation world = pawn_world();
  Theatre theatre(world);
  for (Tick tick = 0; tick < 200; ++tick) {
    if (tick < 40 && tick % 4 == 0) theatre.add_player(1);
    theatre.advance(pawn_commotion(1, tick));
    ASSERT_EQ(theatre.first_difference(), "");
  }
  EXPECT_EQ(theatre.clients[0].epoch(), 1U);
  for (ViewerId viewer = 1; viewer < theatre.clients.size(); ++viewer) {
    EXPECT_EQ(theatre.clients[viewer].epoch(), 2U);
    EXPECT_TRUE(std::equal(theatre.frames[1].end() - 100, theatre.frames[1].end(), theatre.frames[viewer].end() - 100));
    EXPECT_EQ(theatre.in_sight(viewer).size(), theatre.in_sight(0).size());
  }
}

TEST(Streaming, ALoneWalkerIsShownStepForStep) {
  Simulation world = pawn_world();
  Theatre theatre(world, freely_streamed);
  theatre.add_player(1);
  theatre.advance({birth_of(0, tile_centre(48, 48), 1)});
  for (const Point stride : {Point{37, -11}, Point{}, Point{-5, 90}, Point{3, 0}, Point{}}) {
    for (int tick = 0; tick < 30; ++tick) {
      theatre.advance(tick == 0 ? std::vector{order_to(0, {stride})} : std::vector<Input>());
      if (tick == 0) theatre.bytes[0] = 0;
      ASSERT_TRUE(
          within(theatre.in_sight().at(pawn_id(0)).at, Survey(world).find(pawn_id(0)).head->at, steps_per_tile / 16));
    }
    EXPECT_LT(theatre.bytes[0], 50U);
  }
}

// Each turns at random on every tick, which nothing can foresee.
std::vector<Input> milling(uint32_t crowd, Tick tick, const std::function<uint8_t(uint32_t)>& health) {
  Random random(tick);
  std::vector<Input> inputs;
  for (uint32_t nth = 1; nth <= crowd; ++nth) {
    const Bearing bearing = {.stride = {random.between(-60, 60), random.between(-60, 60)}, .health = health(nth)};
    inputs.push_back(tick == 0 ? birth_of(nth, tile_centre(48, 48) + bearing.stride * 4, 2) : order_to(nth, bearing));
  }
  return inputs;
}

TEST(Streaming, ACrowdBeyondTheBudgetIsShownCoarselyAndLosesNoStrikeOrDeath) {
  constexpr uint32_t crowd = 1500;
  Simulation world = pawn_world();
  world.advance(milling(crowd, 0, [](uint32_t) { return 9; }));
  Theatre theatre(world, {all_streamed, 1500});
  theatre.add_player(1);
  theatre.advance({birth_of(0, tile_centre(48, 48), 1)});
  while (theatre.in_sight().size() <= crowd) {
    theatre.advance();
    ASSERT_LT(world.tick(), 2000U);
  }
  std::set<Id> struck;
  std::set<Id> died;
  for (Tick tick = 1; tick <= 200; ++tick) {
    // All strike on one tick, and a third die on another.
    const auto health = [&](uint32_t nth) -> uint8_t { return tick == 20 ? 1 : tick == 22 && nth % 3 == 0 ? 0 : 9; };
    std::vector<Input> inputs = tick <= 40 ? milling(crowd, tick, health) : std::vector<Input>();
    for (uint32_t nth = 1; tick == 41 && nth <= crowd; ++nth) inputs.push_back(order_to(nth, {}));
    theatre.advance(std::move(inputs));
    for (const auto& [id, view] : theatre.in_sight()) {
      if (view.has(EntityView::striking)) struck.insert(id);
      if (view.has(EntityView::dying)) died.insert(id);
    }
  }
  EXPECT_EQ(struck.size(), crowd);
  EXPECT_EQ(died.size(), crowd / 3);
  EXPECT_GT(theatre.replicator.stats().packets_held_back, 0U);
  EXPECT_EQ(difference_in_sight(theatre), "");
  EXPECT_LE(theatre.busiest_two_seconds(), 3000U);
}

TEST(Streaming, AMoveAfterAnyLengthOfRestShowsAtOnceWhetherStreamedOrPredicted) {
  for (const ReplicationOptions& options : {ReplicationOptions(freely_streamed), ReplicationOptions{open_fog}}) {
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
  for (const ReplicationMode mode : {by_default, open_fog}) {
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
  EXPECT_EQ(theatre.clients[0].replica()->counts().deaths, 1U);
}

TEST(Streaming, APlayersOwnStateComesWithoutIdsOrPositions) {
  Simulation world = pawn_world();
  Theatre theatre(world, freely_streamed);
  theatre.add_player(1);
  theatre.advance({birth_of(0, tile_centre(40, 48), 1), birth_of(1, tile_centre(44, 48), 2)});
  theatre.advance({order_to(0, {.stride = {64, 0}, .target = pawn_id(9), .health = 5})});
  const ReplicaSurvey own = theatre.clients[0].replica()->survey(1);
  ASSERT_EQ(own.survey.census().entities, 1U);
  const Pawn& pawn = own.survey.find<Pawn>(pawn_id(0))->state;
  EXPECT_EQ(pawn.health, 5);
  EXPECT_EQ(pawn.target, Id::none);
  EXPECT_EQ(pawn.stride, Point{});
}

}  // namespace
}  // namespace myriad::testing
