// Seeded schedules of delay, loss, partition, freezing and crashes, with players giving orders throughout.
// MYRIAD_SEEDS=10000 tries more, and MYRIAD_SEED=17 repeats one with its log.
#include <fmt/core.h>

#include "cluster/fake_cluster.h"
#include "cluster/meadow.h"
#include "drift/drift.h"
#include "frontier/frontier.h"
#include "frontier/rules/commands/unit_commands.h"
#include "sim/game/world_creation.h"
#include "support/seeds.h"

namespace myriad::cluster {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr uint64_t usual_chaos_seeds = 8;
#else
constexpr uint64_t usual_chaos_seeds = 200;
#endif

// The real games take ten times as long.
const Game& game_for(uint64_t seed) {
  return seed % 25 == 6 ? frontier::game() : seed % 25 == 7 ? drift::game() : meadow_game();
}

std::unique_ptr<Simulation> world_for(uint64_t seed) {
  const Game& game = game_for(seed);
  if (&game == &meadow_game()) return std::move(*create_world(game, {.seed = seed}));
  return shipped_world(game, game.space ? "swarm" : "battle", 50, seed);
}

class Chaos {
 public:
  explicit Chaos(uint64_t seed)
      : random_(seed, 2), game_(game_for(seed)), cluster_(game_, [seed] { return world_for(seed); }, seed) {
    cluster_.options.checkpoint_ticks = 5 + random_.below(40);
    cluster_.options.balance = {.entities_moved_per_tick = 1 + random_.below(60),
                                .shuffle_ticks = 7 + random_.below(30)};
    cluster_.site.longest_delay = Time(100 << random_.below(7));
  }

  // What went wrong, or nothing.
  std::string run(bool disks_forget = false) {
    cluster_.start(2 + random_.below(2), 2);
    cluster_.add_coordinator();
    for (size_t number = 0; number < 3; ++number) cluster_.add_player(number % 2);
    for (int fault = 0; fault < 4; ++fault) {
      play_for(Time(random_.below(fault == 0 ? 3'000'000 : 5'000'000)));
      strike(disks_forget);
    }
    play_for(calm_at_ - cluster_.site.now());
    const uint64_t orders_before = goals_.size();
    const Tick tick_before = cluster_.latest.tick;
    const auto is_playing = [](const FakePlayer& player) {
      return player.client.is_welcomed() && player.client.unanswered() == 0;
    };
    const auto has_recovered = [&] {
      if (goals_.size() == orders_before) give_orders();
      return cluster_.latest.tick > tick_before + 5 && std::ranges::all_of(cluster_.players, is_playing);
    };
    if (!cluster_.run_until(has_recovered)) return "play did not resume: " + describe_players();
    if (!cluster_.stop_coordinators()) return "the coordinators did not stop";
    for (const FakeProcess* process : cluster_.everyone) {
      if (!process->refusal.empty()) return "a process failed: " + process->refusal;
    }
    return check_outcome();
  }

  std::string fingerprint() {
    return fmt::format("{:016x} at {} after {} entries", cluster_.totals.hash, cluster_.site.now().count(),
                       cluster_.site.logs.last_position);
  }
  const FakeCluster& cluster() const { return cluster_; }
  size_t acknowledged = 0;

 private:
  std::string describe_players() const {
    std::string text;
    for (const FakePlayer& player : cluster_.players) {
      text += fmt::format("player {} is {} with {} unanswered; ", player.client.player(),
                          player.client.is_welcomed() ? "in" : "out", player.client.unanswered());
    }
    return text;
  }

  FakeProcess& one_of(const std::vector<FakeProcess*>& processes) {
    std::vector<FakeProcess*> living;
    std::ranges::copy_if(processes, std::back_inserter(living),
                         [](const FakeProcess* one) { return !one->has_ended() && !one->asked_to_stop; });
    return *living[random_.below(static_cast<uint32_t>(living.size()))];
  }

  void replace(const FakeProcess& gone) {
    if (std::ranges::count(cluster_.coordinators, &gone) != 0) {
      cluster_.add_coordinator();
    } else if (std::ranges::count(cluster_.workers, &gone) != 0) {
      cluster_.add_worker();
    } else {
      cluster_.add_gateway();
    }
    cluster_.everyone.back()->frozen_until = cluster_.site.now() + Time(random_.below(3'000'000));
  }

  void strike(bool disks_forget) {
    FakeSite& site = cluster_.site;
    // At any moment of a tick.
    site.run_for(Time(random_.below(100'000)));
    const Time until = site.now() + Time(random_.below(6'000'000));
    FakeProcess& victim = one_of(cluster_.everyone);
    const uint32_t kind = disks_forget ? 7 : random_.below(7);
    if (kind <= 1) victim.kill();
    if (kind == 2) victim.asked_to_stop = true;
    if (kind <= 2) return replace(victim);
    if (kind == 3) victim.frozen_until = until;
    if (kind == 4) victim.cut_off_until = until;
    if (kind == 5) site.logs_down_until = until;
    if (kind == 6) lossy_until_ = until;
    auto& journal = site.logs.entries["journal"];
    for (int lost = 0;
         kind == 7 && lost < 4 && !journal.empty() && journal.rbegin()->first > site.logs.last("manifests").at; ++lost)
      journal.erase(journal.rbegin()->first);
    calm_at_ = std::max(calm_at_, until);
  }

  void play_for(Time length) {
    for (const Time until = cluster_.site.now() + length; cluster_.site.now() < until; cluster_.pass_time()) {
      cluster_.site.losses_per_thousand = cluster_.site.now() < lossy_until_ ? 10 : 0;
      give_orders();
    }
    cluster_.site.losses_per_thousand = 0;
  }

  // No script picks a point an eighth into a tile, so each order can be found in the journal by its goal.
  void give_orders() {
    for (FakePlayer& player : cluster_.players) {
      Client& client = player.client;
      if (game_.space || !client.is_welcomed() || client.unanswered() > 8 || !random_.chance(1, 2)) continue;
      const Head* own = nullptr;
      for (const Found found : Survey(*client.world()).seen_by(client.player()))
        own = found.head->owner == client.player() ? found.head : own;
      const Point near = own != nullptr ? own->at : Point();
      const Id id = own != nullptr ? own->id : Id::none;
      const Point goal = {tiles(tile_of(near.x)) + steps_per_tile / 8,
                          static_cast<int32_t>(goals_.size()) + tiles(tile_of(near.y) / 16 * 16)};
      const Value order =
          &game_ == &meadow_game() ? Value::of(Errand{goal, id}) : Value::of(frontier::Move{{{id}}, goal});
      goals_.push_back({&player, client.request(order), goal});
    }
  }

  std::string check_outcome() {
    WholeWorld whole;
    try {
      whole = cluster_.replay();
    } catch (const std::exception& error) {
      return error.what();
    }
    if (Survey(*whole.world).hash() != cluster_.totals.hash) return "the last hash is not that of the journal";
    if (cluster_.total_of("divergences_total") != 0) return "a gateway's world came to differ";
    std::set<Player> numbers;
    for (const FakePlayer& player : cluster_.players) {
      if (player.client.totals().mismatches != 0) return "a client's prediction failed";
      if (!numbers.insert(player.client.player()).second) return "two guests were given one player";
    }
    std::map<std::pair<int32_t, int32_t>, int> landings;
    Tick tick = 0;
    FakeLogs everything = cluster_.site.logs.untrimmed();
    DurableLog durable_log(everything, [] {});
    for (LogResult stored; (stored = durable_log.first_after(logs::journal, stored.at)).ok();) {
      for (const Input& input : entry_from(game_, ++tick, stored.bytes).inputs) {
        const auto field = std::ranges::find(input.body.type().fields, "goal", &Field::name);
        if (field == input.body.type().fields.end()) continue;
        const Point goal = *static_cast<const Point*>(field->in(input.body.data()));
        ++landings[{goal.x, goal.y}];
      }
    }
    for (const auto& [player, request, goal] : goals_) {
      const auto reply = std::ranges::find(player->replies, request, &protocol::Reply::reply_to);
      const bool accepted = reply != player->replies.end() && reply->body.as<protocol::Accepted>() != nullptr;
      const int count = landings[{goal.x, goal.y}];
      acknowledged += accepted ? 1 : 0;
      if (count > 1 || (accepted && count == 0)) return fmt::format("request {} landed {} times", request, count);
    }
    return "";
  }

  struct Order {
    const FakePlayer* player;
    uint64_t request;
    Point goal;
  };

  Random random_;
  const Game& game_;
  FakeCluster cluster_;
  std::vector<Order> goals_;
  Time lossy_until_{};
  Time calm_at_{};
};

TEST(ClusterChaos, NothingIsLostOrRepeatedAndEveryHashIsOneProcesss) {
  const char* only = std::getenv("MYRIAD_SEED");  // NOLINT(concurrency-mt-unsafe)
  const uint64_t first = only != nullptr ? std::strtoull(only, nullptr, 10) : 1;
  const uint64_t count = only != nullptr ? 1 : testing::seeds(usual_chaos_seeds);
  std::map<std::string, double> totals;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    Chaos chaos(seed);
    EXPECT_EQ(chaos.run(), "") << "MYRIAD_SEED=" << seed;
    totals["orders"] += static_cast<double>(chaos.acknowledged);
    for (const char* gauge : {"epochs_total", "rejoins_total", "regions_moved_total"})
      totals[gauge] += chaos.cluster().total_of(gauge);
  }
  for (const auto& [name, total] : totals) fmt::print("{}: {}\n", name, total);
  if (count < 8) return;
  EXPECT_GT(totals["epochs_total"], static_cast<double>(count));
  EXPECT_GT(totals["orders"], static_cast<double>(count));
  EXPECT_GT(totals["regions_moved_total"], static_cast<double>(count));
}

TEST(ClusterChaos, ASeedGivesTheSameRunAgain) {
  Chaos first(3);
  Chaos second(3);
  ASSERT_EQ(first.run(), second.run());
  EXPECT_EQ(first.fingerprint(), second.fingerprint());
}

TEST(ClusterChaos, TheAuditFindsWhatADiskForgot) {
  std::string found;
  for (uint64_t seed = 1; seed < 4 && found.empty(); ++seed) found = Chaos(seed).run(true);
  EXPECT_TRUE(found.ends_with("landed 0 times")) << found;
}

}  // namespace
}  // namespace myriad::cluster
