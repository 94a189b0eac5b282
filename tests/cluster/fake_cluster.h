// The real roles on a fake site, with real clients.
#pragma once

#include <gtest/gtest.h>

#include "client/client.h"
#include "cluster/coordinator/coordinator.h"
#include "cluster/fake_site.h"
#include "cluster/log/conversion.h"
#include "server/admin/admin.h"
#include "support/fake_network.h"

namespace myriad::cluster {

using namespace std::chrono_literals;

// Under the game's own balance.
std::unique_ptr<Simulation> shipped_world(const Game& game, const std::string& scenario, std::optional<int64_t> units,
                                          uint64_t seed = 1);

struct FakeGateway {
  static constexpr const char* monitor_password = "a long secret";

  testing::FakeNetwork network;
  Metrics metrics;
  FakeProcess* process = nullptr;
  Admin* admin = nullptr;  // While it serves.
};

// It goes to another gateway when its own closes, dies or falls silent.
struct FakePlayer {
  template <class Message>
  std::vector<Message> heard() const {
    std::vector<Message> messages;
    for (const protocol::Reply& reply : replies) {
      if (const auto* message = reply.body.as<Message>()) messages.push_back(*message);
    }
    return messages;
  }

  Client client;
  protocol::Login login;
  size_t gateway = 0;
  net::Connection connection = 0;
  Time heard_at{};
  uint64_t login_request = 0;
  bool has_given_up = false;
  std::vector<protocol::Reply> replies;
  std::vector<std::pair<Tick, std::string>> frames;  // With the tick that each brought its replica to.
};

struct FakeCluster {
  FakeCluster(const Game& played, std::function<std::unique_ptr<Simulation>()> create, uint64_t seed = 1);
  ~FakeCluster() { site.kill_all(); }

  FakeProcess& add_coordinator();
  FakeProcess& add_worker();
  FakeGateway& add_gateway();
  FakePlayer& add_player(size_t gateway, protocol::Login login = {}, uint64_t client = 0);
  void start(size_t worker_count, size_t gateway_count = 0);

  // A tenth of a second.
  void pass_time();
  // False if it has not come about in this time.
  bool run_until(const std::function<bool()>& done, Time limit = 60s);
  bool run_to(Tick tick) {
    return run_until([&] { return latest.tick >= tick; }, 600s);
  }
  Value ask(FakePlayer& player, Value request);
  AdminReply order(size_t gateway, const AdminRequest& request);
  bool stop_coordinators();
  // Replays all of the journal in this process, which must agree with every checkpoint.
  WholeWorld replay();
  double total_of(const std::string& gauge) const;

  const Game* game;
  CoordinatorOptions options;
  GatewayOptions gateway_options = {.lobby = {.id_key = 1}, .id_key = 1};
  TickReport latest;
  WorldTotals totals;
  Traffic traffic;
  std::deque<FakeGateway> gateways;
  std::deque<FakePlayer> players;
  std::vector<FakeProcess*> coordinators;
  std::vector<FakeProcess*> workers;
  std::vector<FakeProcess*> everyone;
  FakeSite site;

 private:
  void exchange(FakePlayer& player);
};

}  // namespace myriad::cluster
