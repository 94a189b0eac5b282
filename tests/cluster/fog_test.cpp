// A gateway holds more of the world than its player sees, and sends no more.
#include "cluster/fake_cluster.h"
#include "replication/twin_pawns.h"
#include "support/seeds.h"

namespace myriad::cluster {
namespace {

// The frames after the welcome, while the workers pass regions between them.
std::vector<std::string> frames_through_a_gateway(uint64_t seed, Fog fog, const std::set<Id>* only) {
  constexpr Tick first_tick = 40;
  constexpr Tick last_tick = first_tick + testing::commotion_ticks - 1;
  FakeCluster cluster(testing::pawn_game(), testing::twin_world);
  cluster.options.balance.shuffle_ticks = 9;
  cluster.options.amend = [&](Tick tick, auto& inputs) {
    if (tick >= first_tick && tick <= last_tick) inputs[0] = testing::twin_inputs(seed, tick - first_tick, only);
  };
  cluster.gateway_options.replication.fog = fog;
  cluster.start(3, 2);
  EXPECT_TRUE(cluster.run_until([&] { return cluster.total_of("serving") == 2; }));
  FakePlayer& player = cluster.add_player(0);
  EXPECT_TRUE(cluster.run_until([&] { return player.client.is_welcomed(); }));
  EXPECT_EQ(player.client.player(), 1U);
  EXPECT_LT(cluster.latest.tick, first_tick);
  // Its regions are on the same gateway.
  cluster.add_player(0);
  player.frames.clear();
  EXPECT_TRUE(cluster.run_to(last_tick + 5));
  EXPECT_GT(player.client.replica()->counts().entities, 10U);
  EXPECT_EQ(player.client.totals().mismatches, 0U);
  std::vector<std::string> frames;
  for (const auto& [tick, frame] : player.frames) {
    if (tick <= last_tick) frames.push_back(frame);
  }
  return frames;
}

TEST(ClusterFog, WorldsThatDifferOnlyInWhatIsNeverSeenSendTheSameBytes) {
  for (uint64_t seed = 1; seed <= testing::seeds(2); ++seed) {
    const std::set<Id> seen = testing::ever_seen(seed);
    const auto same_bytes = [&](Fog fog) {
      return frames_through_a_gateway(seed, fog, nullptr) == frames_through_a_gateway(seed, fog, &seen);
    };
    EXPECT_TRUE(same_bytes(Fog::strict)) << "seed " << seed;
    EXPECT_FALSE(same_bytes(Fog::open)) << "so the test can fail";
  }
}

}  // namespace
}  // namespace myriad::cluster
