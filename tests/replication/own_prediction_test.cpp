// Under strict fog, what a client predicts of its player's own entities.
#include "pawns.h"
#include "sim/game/scripted_players.h"
#include "skirmish.h"
#include "support/map_gauge.h"
#include "support/random_realms.h"
#include "support/seeds.h"
#include "theatre.h"

namespace myriad::testing {
namespace {

struct Watched {
  std::string difference;
  uint64_t turns_predicted = 0;
  ReplicationStats stats = {};
};

// Players join one after another, and the first of them twice.
Watched watch(Simulation& world, int ticks, const std::function<std::vector<Input>()>& inputs,
              int64_t budget = 1'000'000, const std::function<void()>& fault = {}) {
  world.set_id_key(1);
  Theatre theatre(world, {.bytes_per_second = budget});
  theatre.after_step = fault;
  Watched watched;
  MapGauge gauge;
  for (int tick = 0; tick < ticks && watched.difference.empty(); ++tick) {
    if (theatre.clients.size() < 4 && tick % 13 == 0) theatre.add_player(1 + theatre.clients.size() % 3);
    theatre.advance(inputs());
    watched.difference = theatre.first_difference();
    if (watched.difference.empty()) gauge.read(world, theatre.clients[0], 1);
  }
  if (!watched.difference.empty()) return watched;
  for (ViewerId viewer = 0; viewer < theatre.clients.size(); ++viewer) {
    EXPECT_EQ(theatre.clients[viewer].totals().mismatches, 0U);
    EXPECT_LE(theatre.busiest_two_seconds(viewer), static_cast<size_t>(2 * budget));
    watched.turns_predicted += theatre.clients[viewer].world()->turns_taken();
  }
  watched.stats = theatre.replicator.stats();
  if (watched.stats.packets_held_back == 0) {
    EXPECT_EQ(gauge.missing + gauge.ghosts + gauge.deaths_lost + gauge.wrong_healths + gauge.wrong_strikes, 0U);
  }
  return watched;
}

// Few strangers move among them, so that most are predicted.
std::unique_ptr<Simulation> own_critters(uint64_t seed) {
  std::unique_ptr<Simulation> world = critters(seed, 500);
  for (const RegionState* region : world->regions().all()) {
    std::vector<EntityCopy> entities = region->entity_copies();
    for (EntityCopy& entity : entities) {
      if (entity.head().owner != 0 && raw(entity.head().id) % 40 != 0) entity.head().owner = 1;
    }
    world->put_region(RegionKey(region->key), std::move(entities));
  }
  return world;
}

std::vector<Input> no_inputs() { return {}; }

TEST(OwnPrediction, EqualsTheServerUnderEveryQueryAndMessage) {
  for (uint64_t seed = 1; seed <= seeds(5); ++seed) {
    const Watched watched = watch(*own_critters(seed), 250, no_inputs);
    EXPECT_EQ(watched.difference, "") << "seed " << seed;
    EXPECT_GT(watched.turns_predicted, 5000U);
    EXPECT_GT(watched.stats.corrections, 100U);
    EXPECT_GT(watched.stats.predictions_dropped, 100U);
  }
}

TEST(OwnPrediction, EqualsTheServerUnderRandomOrdersAndWithinATinyBudget) {
  for (uint64_t seed = 1; seed <= seeds(6); ++seed) {
    Skirmish field(seed, seed % 3 == 0 ? 3 : 30);
    const Watched watched = watch(field.world, 300, [&] { return field.next_inputs(); }, seed > 4 ? 4000 : 1'000'000);
    EXPECT_EQ(watched.difference, "") << "seed " << seed;
    EXPECT_GT(watched.turns_predicted, 100U);
  }
}

TEST(OwnPrediction, EqualsTheServerThroughEconomyMagicAndDiplomacy) {
  for (uint64_t seed = 1; seed <= seeds(3); ++seed) {
    RandomRealms realms(seed);
    const Watched watched = watch(realms.world, 700, [&] {
      realms.act();
      return std::exchange(realms.inputs, {});
    });
    EXPECT_EQ(watched.difference, "") << "seed " << seed;
    EXPECT_GT(watched.turns_predicted, 500U);
  }
}

TEST(OwnPrediction, ALostCorrectionIsCaughtAndThenHealed) {
  const std::unique_ptr<Simulation> world = own_critters(1);
  Theatre theatre(*world, {.bytes_per_second = 1'000'000});
  theatre.add_player(1);
  const auto run = [&](int ticks) {
    for (; ticks > 0; --ticks, theatre.heal()) theatre.advance();
  };
  theatre.after_step = [&] { world->produced().mispredictions.clear(); };
  run(10);
  theatre.after_step = {};
  EXPECT_NE(theatre.first_difference(), "");
  run(100);
  const uint64_t mismatches = theatre.clients[0].totals().mismatches;
  EXPECT_GT(mismatches, 0U);
  EXPECT_EQ(theatre.first_difference(), "");
  run(60);
  EXPECT_EQ(theatre.clients[0].totals().mismatches, mismatches);
  EXPECT_GT(stream_of(theatre.clients[0])->predicted().size(), 50U);
}

TEST(OwnPrediction, ChangesNothingInTheWorld) {
  const std::unique_ptr<Simulation> watched = own_critters(2);
  const std::unique_ptr<Simulation> alone = own_critters(2);
  watch(*watched, 120, no_inputs);
  alone->set_id_key(watched->charter().id_key);
  for (int tick = 0; tick < 120; ++tick) alone->advance();
  EXPECT_EQ(Survey(*watched).hash(), Survey(*alone).hash());
}

TEST(OwnPrediction, AMarchInTheOpenCostsAboutAByteATickUnlessTheClientAsksToBeStreamed) {
  Field field(Terrain({96, 96}));
  const std::vector<Id> units = field.place_block(10, 10, 20, 400);
  Theatre theatre(field.world);
  theatre.add_player(1);
  theatre.add_player(1, true);
  field.order(frontier::Move{{units}, tile_centre(75, 75)});
  for (int tick = 0; tick < 40; ++tick) theatre.advance(std::exchange(field.inputs, {}));
  theatre.bytes[0] = 0;
  for (int tick = 0; tick < 200; ++tick) theatre.advance();
  EXPECT_EQ(theatre.first_difference(), "");
  EXPECT_EQ(Survey(field.world).census().moving, 400U);
  EXPECT_LE(theatre.bytes[0], 350U);
  EXPECT_EQ(theatre.clients[1].world()->turns_taken(), 0U);
  EXPECT_EQ(theatre.in_sight(1).size(), 400U);
}

TEST(OwnPrediction, AnEntityThatNamesSomethingNeverSeenIsStreamedInstead) {
  Simulation world = pawn_world();
  Theatre theatre(world);
  theatre.add_player(1);
  theatre.advance(
      {birth_of(0, tile_centre(40, 48), 1), birth_of(1, tile_centre(44, 48), 2), birth_of(2, tile_centre(100, 48), 2)});
  const auto named_after = [&](uint32_t nth) {
    theatre.advance({order_to(0, {.target = pawn_id(nth)})});
    for (int tick = 0; tick < 100; ++tick) theatre.advance();
    return theatre.clients[0].replica()->survey(1).survey.find<Pawn>(pawn_id(0)) != nullptr
               ? theatre.in_sight().at(pawn_id(0)).target
               : pawn_id(99);
  };
  EXPECT_EQ(named_after(2), Id::none);
  EXPECT_TRUE(stream_of(theatre.clients[0])->predicted().empty());
  EXPECT_EQ(named_after(1), pawn_id(1));
  EXPECT_EQ(stream_of(theatre.clients[0])->predicted().size(), 1U);
}

TEST(OwnPrediction, IsNotOfferedWhereRulesReachFartherThanPlayersSee) {
  Game game = pawn_game();
  game.sight = game.reach - 1;
  Simulation world(game, {1, {}, Value::of(Nothing{})}, Terrain({128, 128}));
  Theatre theatre(world);
  theatre.add_player(1);
  theatre.advance({birth_of(0, tile_centre(40, 48), 1)});
  for (int tick = 0; tick < 30; ++tick) theatre.advance();
  EXPECT_TRUE(stream_of(theatre.clients[0])->predicted().empty());
  EXPECT_EQ(theatre.in_sight().size(), 1U);
}

}  // namespace
}  // namespace myriad::testing
