#include "cluster/fake_cluster.h"

#include <spdlog/spdlog.h>

#include "base/toml_file.h"
#include "cluster/gateway/gateway_role.h"
#include "cluster/worker/worker_role.h"
#include "server/monitor/monitor.h"
#include "sim/game/world_creation.h"

namespace myriad::cluster {

std::unique_ptr<Simulation> shipped_world(const Game& game, const std::string& scenario, std::optional<int64_t> units,
                                          uint64_t seed) {
  static std::map<const Game*, Value> balances;
  Value& balance = balances[&game];
  if (!balance) balance = parse_rule_file(*game.balance, std::string(game.default_balance), "balance");
  auto world = create_world(game, {scenario, units, seed, {}, balance});
  if (!world) throw std::runtime_error(world.error());
  return std::move(*world);
}

FakeCluster::FakeCluster(const Game& played, std::function<std::unique_ptr<Simulation>()> create, uint64_t seed)
    : game(&played), options{.create = std::move(create)}, site(seed) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  spdlog::set_level(std::getenv("MYRIAD_SEED") != nullptr ? spdlog::level::info : spdlog::level::off);
  gateway_options.accounts.argon2_kibibytes = 8;
  gateway_options.accounts.argon2_passes = 1;
  options.on_tick = [this](const TickReport& report) {
    latest = report;
    totals = report.totals.value_or(totals);
    add_to(traffic, report.traffic);
  };
}

FakeProcess& FakeCluster::add_coordinator() {
  coordinators.push_back(
      &site.start({game}, [given = options](const RoleContext& context) { run_coordinator(context, given); }));
  return *everyone.emplace_back(coordinators.back());
}

FakeProcess& FakeCluster::add_worker() {
  const auto effort = [](const Simulation& world) { return Time(20 * world.turns_taken()); };
  workers.push_back(
      &site.start({game}, [effort](const RoleContext& context) { run_worker(context, {Parallel::serial(), effort}); }));
  return *everyone.emplace_back(workers.back());
}

FakeGateway& FakeCluster::add_gateway() {
  FakeGateway& gateway = gateways.emplace_back();
  const auto role = [&gateway, given = gateway_options](const RoleContext& context) {
    Monitor monitor(gateway.network, context.clock, FakeGateway::monitor_password);
    const auto on_server = [&](Server& server, const auto& /*map*/) -> std::function<void()> {
      const std::shared_ptr<Admin> admin(new Admin(server.gateway()), [&gateway](const Admin* gone) {
        gateway.admin = nullptr;
        delete gone;
      });
      gateway.admin = admin.get();
      return [&monitor, &server, admin] {
        admin->deliver();
        monitor.handle_requests(server);
      };
    };
    run_gateway(context, {monitor, gateway.metrics, Parallel::serial(), given, on_server, 100ms});
  };
  gateway.process = everyone.emplace_back(&site.start({game}, role));
  return gateway;
}

FakePlayer& FakeCluster::add_player(size_t gateway, protocol::Login login, uint64_t client) {
  return players.emplace_back(Client({game}, client != 0 ? client : players.size() + 1), std::move(login), gateway);
}

void FakeCluster::start(size_t worker_count, size_t gateway_count) {
  options.first_workers = worker_count;
  add_coordinator();
  while (workers.size() < worker_count) add_worker();
  while (gateways.size() < gateway_count) add_gateway();
}

void FakeCluster::exchange(FakePlayer& player) {
  if (player.connection != 0) {
    FakeGateway& gateway = gateways[player.gateway];
    for (const std::string& frame : gateway.network.read(player.connection)) {
      EXPECT_TRUE(player.client.receive(frame)) << player.client.failure();
      player.frames.emplace_back(player.client.replica() != nullptr ? player.client.replica()->tick() : 0, frame);
      player.heard_at = site.now();
    }
    bool refused = false;
    for (protocol::Reply& reply : player.client.take_replies()) {
      const auto* refusal = reply.reply_to == player.login_request ? reply.body.as<protocol::Refused>() : nullptr;
      refused = refused || refusal != nullptr;
      if ((refusal != nullptr && !refusal->retry) || reply.body.as<protocol::Dismissed>() != nullptr)
        player.has_given_up = true;
      player.replies.push_back(std::move(reply));
    }
    if (refused || gateway.process->has_ended() || gateway.network.line(player.connection).closed_because ||
        site.now() - player.heard_at > 3s) {
      gateway.network.close(std::exchange(player.connection, 0), "gone");
      player.client.disconnect();
      player.gateway = (player.gateway + 1) % gateways.size();
    }
  }
  if (player.has_given_up) return;
  if (player.connection == 0) {
    player.connection = gateways[player.gateway].network.open(protocol::binary_subprotocol);
    player.heard_at = site.now();
    player.login_request = player.client.player() != 0 ? player.client.resume() : player.client.log_in(player.login);
  }
  player.client.use_default_camera();
  for (std::string& frame : player.client.take_frames_to_send())
    gateways[player.gateway].network.write(player.connection, false, std::move(frame));
}

void FakeCluster::pass_time() {
  for (FakePlayer& player : players) exchange(player);
  site.run_for(100ms);
}

bool FakeCluster::run_until(const std::function<bool()>& done, Time limit) {
  for (const Time until = site.now() + limit; !done(); pass_time()) {
    if (site.now() >= until) return false;
  }
  return true;
}

Value FakeCluster::ask(FakePlayer& player, Value request) {
  const uint64_t id = player.client.request(std::move(request));
  const auto answer = [&] { return std::ranges::find(player.replies, id, &protocol::Reply::reply_to); };
  return run_until([&] { return answer() != player.replies.end(); }) ? answer()->body : Value();
}

AdminReply FakeCluster::order(size_t gateway, const AdminRequest& request) {
  const auto reply = std::make_shared<std::optional<AdminReply>>();
  if (run_until([&] { return gateways[gateway].admin != nullptr; }))
    gateways[gateway].admin->carry_out(request, [reply](const AdminReply& given) { *reply = given; });
  run_until([&] { return reply->has_value(); });
  return reply->value_or(AdminReply{.refused = true, .message = "no answer"});
}

bool FakeCluster::stop_coordinators() {
  for (FakeProcess* coordinator : coordinators) coordinator->asked_to_stop = true;
  return run_until([this] { return std::ranges::all_of(coordinators, &FakeProcess::has_ended); });
}

WholeWorld FakeCluster::replay() {
  FakeLogs everything = site.logs.untrimmed();
  DurableLog durable_log(everything, [] {});
  return gather_world(durable_log, {&game, 1}, Start::first_checkpoint, Parallel::serial());
}

double FakeCluster::total_of(const std::string& gauge) const {
  double total = 0;
  for (const FakeProcess* process : everyone) total += process->gauges.value_of(gauge);
  return total;
}

}  // namespace myriad::cluster
