// Workers give one process's world, whatever moves between them and whenever.
#include "cluster/fake_cluster.h"
#include "drift/drift.h"
#include "frontier/frontier.h"
#include "sim/game/scripted_players.h"
#include "store/couriers.h"
#include "support/crates.h"
#include "support/critters.h"

namespace myriad::cluster {
namespace {

using InputsFor = std::function<std::vector<Input>(Tick)>;

void feed_inputs(FakeCluster& cluster, const InputsFor& inputs_for) {
  cluster.options.amend = [inputs_for](Tick tick, auto& inputs) { inputs[0] = inputs_for(tick); };
}

uint64_t hash_alone(const FakeCluster& cluster, Tick ticks, const InputsFor& inputs_for = {}) {
  const std::unique_ptr<Simulation> world = cluster.options.create();
  while (world->tick() < ticks)
    world->advance(inputs_for ? inputs_for(world->tick() + 1) : scripted_inputs(Survey(*world)));
  return Survey(*world).hash();
}

void expect_same_hash(FakeCluster& cluster, size_t workers, Tick ticks, const InputsFor& inputs_for = {}) {
  cluster.options.last_tick = ticks;
  cluster.options.paced = false;
  cluster.options.balance.shuffle_ticks = 5;
  if (inputs_for) feed_inputs(cluster, inputs_for);
  cluster.start(workers);
  ASSERT_TRUE(cluster.run_until([&] { return cluster.coordinators[0]->has_ended(); })) << cluster.workers[0]->refusal;
  EXPECT_EQ(cluster.total_of("epochs_total"), 1);
  EXPECT_EQ(cluster.totals.hash, hash_alone(cluster, ticks, inputs_for));
  EXPECT_GT(cluster.traffic.regions_moved, ticks / 10);
}

TEST(ClusterHandover, CrittersThatUseEveryLawComeOutTheSame) {
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    FakeCluster cluster(testing::critter_game(), [seed] { return testing::critters(seed, 300); }, seed);
    expect_same_hash(cluster, 1 + seed, 100, [](Tick) { return std::vector<Input>(); });
    EXPECT_GT(cluster.traffic.crossings, 0U);
  }
}

TEST(ClusterHandover, RealmsWithLedgersPlannersAndCommandersComeOutTheSame) {
  FakeCluster cluster(frontier::game(), [] { return shipped_world(frontier::game(), "frontier", 300); });
  expect_same_hash(cluster, 3, 400);
  EXPECT_GT(cluster.traffic.loan_bytes, 0U);
}

TEST(ClusterHandover, ShipsWithTheirHoldsComeOutTheSame) {
  FakeCluster cluster(drift::game(), [] { return shipped_world(drift::game(), "", {}); });
  expect_same_hash(cluster, 3, 200);
}

// Each courier gets a command or a far message on every tick, and a coin lost or doubled would show.
TEST(ClusterHandover, MailDuringAMoveLandsOnceOnItsTick) {
  FakeCluster cluster(couriers::game(), [] { return couriers::make_world(); });
  expect_same_hash(cluster, 3, 150, couriers::inputs_for);
  EXPECT_EQ(couriers::coins_in(*cluster.replay().world), int64_t{couriers::walkers} * couriers::coins_each + 150);
}

TEST(ClusterHandover, AKillOnAnyTickAroundATransferLeavesTheItemInExactlyOnePlace) {
  using testing::crate;
  const InputsFor transfers = [](Tick tick) -> std::vector<Input> {
    if (tick == 6) return {testing::transfer_of({Passage::into(crate(1), Id::none, crate(0))})};
    if (tick == 10) return {testing::transfer_of({Passage::into(crate(1), crate(0), crate(5))})};
    return {};
  };
  for (Tick kill = 4; kill <= 13; ++kill) {
    FakeCluster cluster(testing::crate_game(), [] { return testing::crates(6); }, kill);
    feed_inputs(cluster, transfers);
    cluster.options.checkpoint_ticks = 4;
    cluster.options.last_tick = 20;
    cluster.options.balance.shuffle_ticks = 3;
    cluster.start(3);
    ASSERT_TRUE(cluster.run_to(kill));
    cluster.workers[kill % 3]->kill();
    ASSERT_TRUE(cluster.run_until([&] { return cluster.coordinators[0]->has_ended(); }));
    EXPECT_EQ(cluster.totals.hash, hash_alone(cluster, 20, transfers)) << "tick " << kill;
    EXPECT_EQ(cluster.totals.entities, 6U);
    EXPECT_EQ(Survey(*cluster.replay().world).holder_of(crate(1)), crate(5));
  }
}

TEST(ClusterHandover, WorkersJoinAndAreDrainedWhilePlayersPlayOn) {
  FakeCluster cluster(frontier::game(), [] { return shipped_world(frontier::game(), "battle", 200); });
  cluster.options.balance.entities_moved_per_tick = 30;
  cluster.options.checkpoint_ticks = 1;
  cluster.start(1, 1);
  const FakePlayer& player = cluster.add_player(0);
  ASSERT_TRUE(cluster.run_to(120));
  cluster.add_worker();
  cluster.add_worker();
  ASSERT_TRUE(cluster.run_until([&] { return cluster.latest.loads.size() == 3; }));
  cluster.workers[0]->asked_to_stop = true;
  ASSERT_TRUE(cluster.run_until([&] { return cluster.workers[0]->has_ended(); }, 10s));
  ASSERT_TRUE(cluster.run_to(250));
  EXPECT_EQ(cluster.latest.loads.size(), 2U);
  EXPECT_EQ(cluster.total_of("epochs_total"), 1);
  EXPECT_EQ(player.heard<protocol::Welcome>().size(), 1U);
  EXPECT_GT(player.client.totals().checksums, 0U);
  EXPECT_EQ(player.client.totals().mismatches, 0U);
  ASSERT_TRUE(cluster.stop_coordinators());
  const Census census = Survey(*cluster.replay().world).census();
  EXPECT_GT(census.deaths, 0U);
  EXPECT_EQ(cluster.totals.deaths, census.deaths);
}

TEST(ClusterHandover, AreasFollowTheLoad) {
  FakeCluster cluster(frontier::game(), [] { return shipped_world(frontier::game(), "march", 4000); });
  // Only one army is given orders.
  cluster.options.amend = [](Tick, auto& inputs) {
    std::erase_if(inputs, [](const auto& entry) { return entry.first != 1; });
  };
  cluster.start(2);
  const auto imbalance = [&] { return cluster.coordinators[0]->gauges.value_of("imbalance"); };
  ASSERT_TRUE(cluster.run_until([&] { return imbalance() > 1.5; }, 10s));
  EXPECT_TRUE(cluster.run_until([&] { return imbalance() < 1.3; }, 10s)) << imbalance();
}

}  // namespace
}  // namespace myriad::cluster
