// Under open fog, what a client predicts of whole regions.
#include "skirmish.h"
#include "support/critters.h"
#include "support/random_realms.h"
#include "support/seeds.h"
#include "theatre.h"

namespace myriad::testing {
namespace {

// Runs random views over the world, and returns the first way in which a replica differed.
std::string watch(Simulation& world, uint64_t seed, int ticks, RegionMask dropped,
                  const std::function<std::vector<Input>()>& inputs) {
  RegionTheatre theatre(world);
  theatre.witnesses_dropped = dropped;
  Random random(seed, 1);
  for (int tick = 0; tick < ticks; ++tick) {
    if (theatre.clients.size() < 4 && tick % 7 == 0) theatre.add_viewer();
    for (ViewerId viewer = 0; viewer < theatre.clients.size(); ++viewer) {
      // The first changes its view on most ticks, and the last seldom.
      if (random.chance(2, 3 + 25 * static_cast<uint32_t>(viewer))) theatre.shuffle_view(viewer, random, 0, 4);
    }
    theatre.advance(inputs());
    if (std::string difference = theatre.first_difference(); !difference.empty()) return difference;
  }
  EXPECT_GT(theatre.clients[0].totals().checksums, 0U);
  for (const Client& client : theatre.clients) EXPECT_EQ(client.totals().mismatches, 0U);
  return "";
}

std::string watch_critters(uint64_t seed, RegionMask dropped = 0) {
  return watch(*critters(seed, 150 + static_cast<int64_t>(seed % 5) * 150), seed, 150, dropped,
               [] { return std::vector<Input>(); });
}

std::string watch_frontier(uint64_t seed, RegionMask dropped = 0) {
  Skirmish field(seed);
  return watch(field.world, seed, 260, dropped, [&] { return field.next_inputs(); });
}

TEST(Prediction, EveryReplicaEqualsTheServerUnderEveryQueryAndMessage) {
  for (uint64_t seed = 1; seed <= seeds(5); ++seed) EXPECT_EQ(watch_critters(seed), "") << "seed " << seed;
}

TEST(Prediction, EveryReplicaEqualsAServerThatKeysItsIds) {
  const std::unique_ptr<Simulation> world = critters(1, 400);
  world->set_id_key(1);
  EXPECT_EQ(watch(*world, 1, 150, 0, [] { return std::vector<Input>(); }), "");
}

TEST(Prediction, EveryReplicaEqualsTheServerUnderRandomOrders) {
  for (uint64_t seed = 1; seed <= seeds(4); ++seed) EXPECT_EQ(watch_frontier(seed), "") << "seed " << seed;
}

TEST(Prediction, EveryReplicaEqualsTheServerThroughEconomyMagicAndDiplomacy) {
  std::set<std::string> accepted;
  for (uint64_t seed = 1; seed <= seeds(3); ++seed) {
    RandomRealms realms(seed);
    const auto inputs = [&] {
      realms.act();
      return std::exchange(realms.inputs, {});
    };
    EXPECT_EQ(watch(realms.world, seed, 700, 0, inputs), "") << "seed " << seed;
    accepted.merge(realms.accepted);
  }
  for (const char* command :
       {"gather", "build", "repair", "train", "cancel", "rally", "demolish", "attack", "cast", "invoke", "ally"})
    EXPECT_TRUE(accepted.contains(command)) << command << " was never played";
}

TEST(Prediction, EveryReplicaEqualsTheServerWithinATinyBudget) {
  ReplicationStats stats;
  for (uint64_t seed = 1; seed <= seeds(4); ++seed) {
    const auto budget = static_cast<int64_t>(1500 + seed % 4 * 700);
    Skirmish field(seed);
    Theatre theatre(field.world, {open_fog, budget});
    for (Player player = 1; player <= 3; ++player) theatre.add_player(player);
    for (int tick = 0; tick < 260; ++tick) {
      theatre.advance(field.next_inputs());
      ASSERT_EQ(theatre.first_difference(), "") << "seed " << seed;
    }
    EXPECT_LE(theatre.busiest_two_seconds(), static_cast<size_t>(2 * budget));
    stats += theatre.replicator.stats();
  }
  EXPECT_GT(stats.overflows, 0U);
}

TEST(Prediction, DroppingAnyOneWitnessBitIsCaught) {
  for (size_t bit = 0; bit <= regions_around; ++bit) {
    if (bit != own_side) {
      EXPECT_NE(watch_critters(4, mask_of(bit)), "") << "bit " << bit;
    }
  }
  EXPECT_NE(watch_frontier(1, mask_of(3)), "");
}

TEST(Prediction, AFailedChecksumIsCountedAndHealed) {
  const std::unique_ptr<Simulation> world = critters(3, 700);
  RegionTheatre theatre(*world);
  theatre.add_viewer();
  theatre.delivery.set_view(0, {{.y = 1, .x = 1}, {.y = 1, .x = 2}, {.y = 2, .x = 1}, {.y = 3, .x = 3}});
  Client& client = theatre.clients[0];
  const auto run = [&](int ticks) {
    for (; ticks > 0; --ticks) {
      theatre.advance();
      for (const std::string& frame : client.take_frames_to_send()) {
        std::vector<RegionKey> failed;
        const Value request = protocol::read_request_frame(world->game(), frame)->body;
        for (const Point corner : request.as<protocol::Resend>()->regions) failed.push_back(region_of(corner));
        theatre.delivery.resend(0, failed);
      }
    }
  };
  theatre.witnesses_dropped = every_witness;
  run(10);
  theatre.witnesses_dropped = 0;
  EXPECT_NE(theatre.first_difference(), "");
  run(40);
  const uint64_t mismatches = client.totals().mismatches;
  EXPECT_GT(mismatches, 0U);
  EXPECT_EQ(theatre.first_difference(), "");
  run(60);
  EXPECT_EQ(client.totals().mismatches, mismatches);
  EXPECT_EQ(map_of(client)->known().size(), 4U);
}

TEST(Prediction, ViewersWithTheSameMaskShareOneEncoding) {
  const std::unique_ptr<Simulation> world = critters(3, 700);
  RegionTheatre theatre(*world);
  for (ViewerId viewer = 0; viewer < 5; ++viewer) {
    theatre.add_viewer();
    theatre.delivery.set_view(viewer, {{.y = 1, .x = 1}, {.y = 1, .x = 2}});
  }
  for (int tick = 0; tick < 30; ++tick) theatre.advance();
  EXPECT_GT(theatre.delivery.segments_encoded(), 0U);
  EXPECT_EQ(theatre.stats.segments_sent, 5 * theatre.delivery.segments_encoded());
}

TEST(Prediction, SecretsReachTheirOwnerAndNobodyElse) {
  const std::unique_ptr<Simulation> world = critters(5, 400);
  RegionTheatre theatre(*world);
  theatre.add_viewer();
  theatre.delivery.set_view(0, {{.y = 1, .x = 1}, {.y = 1, .x = 2}, {.y = 2, .x = 2}});
  const PredictedRegions& replica = *regions_of(theatre.clients[0]);
  size_t told = 0;
  for (int tick = 0; tick < 100; ++tick) {
    theatre.advance();
    for (const Found found : Survey(replica.world()).in_box({{0, 0}, {tiles(128), tiles(128)}})) {
      const auto* real = Survey(*world).find<Critter>(found.head->id);
      if (real == nullptr) continue;
      const Value secrets = replica.secrets_of(real->id);
      ASSERT_EQ(static_cast<bool>(secrets), real->owner == 1);
      if (!secrets) continue;
      ASSERT_TRUE(same_value(type_of<Critter>(), secrets.data(), &real->state, Sight::secrets_only));
      told += same_value(type_of<Critter>(), secrets.data(), type_of<Critter>().blank, Sight::secrets_only) ? 0 : 1;
    }
  }
  EXPECT_GT(told, 0U);
}

TEST(Prediction, AMarchInTheOpenCostsAboutAByteATick) {
  Field field(Terrain({96, 96}));
  const std::vector<Id> units = field.place_block(10, 10, 20, 400);
  RegionTheatre theatre(field.world);
  theatre.add_viewer();
  std::vector<RegionKey> everything;
  everything.reserve(9);
  for (int32_t cell = 0; cell < 9; ++cell) everything.push_back({.y = cell / 3, .x = cell % 3});
  theatre.delivery.set_view(0, everything);
  field.order(frontier::Move{{units}, tile_centre(75, 75)});
  for (int tick = 0; tick < 10; ++tick) theatre.advance(std::exchange(field.inputs, {}));
  theatre.bytes[0] = 0;
  for (int tick = 0; tick < 200; ++tick) theatre.advance();
  EXPECT_EQ(theatre.first_difference(), "");
  EXPECT_EQ(Survey(field.world).census().moving, 400U);
  EXPECT_LE(theatre.bytes[0], 350U);
}

TEST(Interest, CoversAllThatAPlayerSeesAndLetsGoOfWhatIsLeftBehind) {
  Field field(Terrain({512, 64}));
  const std::vector<Id> scout = field.place_block(16, 30, 1, 1);
  field.order(frontier::Move{{scout}, tile_centre(400, 16)});
  Interest interest(1, false);
  for (int tick = 0; tick < 1800; ++tick, field.step()) {
    interest.update(field.world);
    const std::vector<RegionKey> regions = interest.regions();
    ASSERT_LE(regions.size(), 6U);
    for (const Point look : {Point{frontier::sight, 0}, Point{0, frontier::sight}, Point{0, -frontier::sight}}) {
      ASSERT_TRUE(std::ranges::binary_search(regions, region_of(field.at(scout[0]) + look))) << "tick " << tick;
    }
  }
  EXPECT_EQ(interest.regions(), std::vector{region_of(tile_centre(400, 16))});
}

// A walker in the middle of each of a row of regions. The first is player 1's, and sees no other.
void keep_a_row_lively(Field& field, int32_t regions, int ticks, const std::function<void()>& each_tick) {
  std::vector<Id> walkers;
  walkers.reserve(static_cast<size_t>(regions));
  for (int32_t x = 0; x < regions; ++x) walkers.push_back(field.place_block(32 * x + 16, 16, 1, 1, x == 0 ? 1 : 2)[0]);
  for (int tick = 0; tick < ticks; ++tick, field.step()) {
    for (int32_t x = 0; tick % 20 == 0 && x < regions; ++x)
      field.order(frontier::Move{{{walkers[x]}}, tile_centre(32 * x + 16, tick % 40 == 0 ? 18 : 14)}, x == 0 ? 1 : 2);
    each_tick();
  }
}

TEST(Interest, TakesInAWholeAffairOnlyIfItIsSmallEnoughAndOnlyWhileItLasts) {
  for (const auto& [lively, known] : {std::pair{5, 5U}, std::pair{60, 1U}}) {
    Field field(Terrain({2048, 32}));
    Interest whole(1, true);
    Interest near(1, false);
    keep_a_row_lively(field, lively, 100, [&] {
      whole.update(field.world);
      near.update(field.world);
    });
    EXPECT_EQ(whole.regions().size(), known);
    EXPECT_EQ(near.regions().size(), 1U);
    for (int tick = 0; tick < 200; ++tick, field.step()) whole.update(field.world);
    EXPECT_EQ(whole.regions().size(), 1U);
  }
}

TEST(Interest, KeepsALivelyNeighbourThatWasOnceInSight) {
  Field field(Terrain({256, 32}));
  const std::vector<Id> scout = field.place_block(30, 16, 1, 1);
  field.order(frontier::Move{{scout}, tile_centre(10, 16)});
  Interest near(1, false);
  keep_a_row_lively(field, 3, 300, [&] { near.update(field.world); });
  EXPECT_EQ(near.regions().size(), 2U);
  for (int tick = 0; tick < 200; ++tick, field.step()) near.update(field.world);
  EXPECT_EQ(near.regions().size(), 1U);
}

}  // namespace
}  // namespace myriad::testing
