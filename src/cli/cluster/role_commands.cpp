// Each role as a process of its own.
#include <spdlog/spdlog.h>

#include "base/logging.h"
#include "base/refusal.h"
#include "base/sighup.h"
#include "cli/cluster/cluster_backup.h"
#include "cli/cluster/commands.h"
#include "cli/cluster/role_flags.h"
#include "cli/serve/backup_schedule.h"
#include "cli/serve/balance_file.h"
#include "cli/serve/front_end.h"
#include "cluster/gateway/gateway_role.h"
#include "cluster/log/balance_digest.h"
#include "cluster/process/notifier.h"
#include "cluster/process/role_environment.h"
#include "cluster/worker/worker_role.h"
#include "server/admin/admin_socket.h"
#include "server/thread_pool.h"
#include "store/data_directory.h"
#include "store/journal/crash.h"

namespace myriad::cli {
namespace {

// A serving gateway's players are stuck until it is ended. The cluster goes on without any other role that hangs.
constexpr Clock::Time watchdog_timeout_while_serving = std::chrono::seconds(4);
constexpr Clock::Time watchdog_timeout = std::chrono::minutes(2);

struct RoleFlags {
  cluster::NatsOptions nats;
  std::string metrics_host = "127.0.0.1";
  std::optional<int64_t> metrics_port;
  MetricsFlags metrics;
  std::string log_format;
  bool quiet = false;

  std::vector<Flag> declare() {
    return joined(
        {declare_nats(nats),
         metrics.declare(),
         {{.name = "--metrics-port", .help = "Serve /metrics here", .value = &metrics_port, .most = UINT16_MAX},
          {.name = "--metrics-host", .help = "On this address; loopback by default", .value = &metrics_host},
          {.name = "--log-format", .help = "text by default", .value = &log_format, .choices = {"text", "json"}},
          {.name = "--quiet", .help = "Log only warnings and errors", .value = &quiet}}});
  }
};

Flag threads_flag(int64_t& threads) {
  return {
      .name = "--threads", .help = "One for each core by default", .value = &threads, .least = 1, .most = most_threads};
}

int run_role(const RoleFlags& flags, const Games& games, const std::function<void(const cluster::RoleContext&)>& role) {
  start_logging({flags.log_format == "json" ? LogFormat::json : LogFormat::text,
                 flags.quiet ? LogLevel::warning : LogLevel::info});
  cluster::Notifier notifier;
  cluster::RoleEnvironment environment(flags.nats, games, [&] {
    notifier.ping_watchdog(watchdog_timeout);
    return is_asked_to_stop();
  });
  std::unique_ptr<net::WebServer> web;
  if (flags.metrics_port) {
    const auto metrics = [&] {
      return net::Reply{.content_type = "text/plain; version=0.0.4", .body = environment.gauges.text()};
    };
    web = net::start_web_server({.host = flags.metrics_host,
                                 .port = static_cast<uint16_t>(*flags.metrics_port),
                                 .routes = {{"/metrics", metrics}},
                                 .operators = flags.metrics.load(),
                                 .log = log_for_web_server});
    spdlog::info("metrics are on port {}", web->port());
  }
  catch_stop_signals();
  notifier.ready("connected");
  try {
    role(environment.context);
  } catch (const cluster::UnrepairableCrash& crash) {
    spdlog::error("{}", crash.what());
    return cluster::UnrepairableCrash::exit_code;
  }
  return 0;
}

struct GatewayFlags {
  cluster::NatsOptions nats;
  WorldFlags world;
  FrontEndFlags front_end;
  ScheduleFlags schedule;
  std::string data;
  int64_t threads = 0;
  bool json = false;
  bool unannounced = false;
};

// In the logs, so that a gateway which joins with the same file does not undo an `admin balance`.
BalanceFile::DigestStore balance_digest_in(cluster::Link& link) {
  return {.read =
              [&link] {
                cluster::DurableLog durable_log = cluster::log_with_retry_limit(link);
                return cluster::read_balance_digest(durable_log);
              },
          .write =
              [&link](const std::string& digest) {
                cluster::DurableLog durable_log = cluster::log_with_retry_limit(link);
                cluster::write_balance_digest(durable_log, digest);
              }};
}

void warn_of_unheeded_keys(const GatewayFlags& flags) {
  const auto warn = [&](const char* key, const char* advice) {
    if (flags.front_end.config.sets(key))
      spdlog::warn("a gateway ignores {} in {}; {}", key, flags.front_end.config.file, advice);
  };
  warn("storage.checkpoint_seconds", "give the coordinators --checkpoint-seconds");
  warn("storage.rewind_minutes", "give the coordinators --rewind-minutes");
  if (flags.data.empty()) warn("storage.data", "give it --data");
}

int run_gateway(const GatewayFlags& flags, const Games& games) {
  if (flags.front_end.only_matches()) throw Refusal("--delivery lockstep: matches alone need no cluster; use serve");
  const Config config = flags.front_end.load_config();
  start_logging(config.log);
  if (!flags.unannounced) warn_of_unheeded_keys(flags);
  std::optional<DataDirectory> lock;
  if (!flags.data.empty()) lock.emplace(flags.data);
  cluster::Notifier notifier;
  bool serving = false;
  cluster::RoleEnvironment environment(flags.nats, games, [&] {
    notifier.ping_watchdog(serving ? watchdog_timeout_while_serving : watchdog_timeout);
    return is_asked_to_stop();
  });
  catch_stop_signals();
  SighupWatcher hangups;
  spdlog::info("waiting for a coordinator");
  const Game* game = cluster::await_game(environment.context);
  if (game == nullptr) return 0;

  const std::unique_ptr<Parallel> threads = start_threads(static_cast<size_t>(flags.threads));
  StorageConfig storage = flags.schedule.over(config.storage);
  storage.data = flags.data;
  cluster::NatsOptions source = flags.nats;
  const BackupSchedule schedule(storage, arguments_for(declare_nats(source)));
  FrontEnd front_end(
      flags.front_end,
      {.config = config, .game = *game, .world_flags = flags.world, .data = flags.data, .more_metrics = [&] {
         return environment.gauges.text() + schedule.metrics();
       }});
  BalanceFile balance(flags.world.balance, balance_digest_in(*environment.link));
  bool announced = false;
  const auto on_server = [&](Server& server, std::function<std::vector<RegionLoad>()> map) -> std::function<void()> {
    balance.attach(server.gateway().world());
    if (!std::exchange(announced, true)) {
      if (!flags.unannounced) front_end.announce(flags.json);
      notifier.ready(front_end.url());
    }
    front_end.monitor.map_regions = std::move(map);
    serving = true;
    const std::shared_ptr<void> serving_guard(nullptr, [&](void*) { serving = false; });
    const auto admin_socket =
        flags.data.empty() ? nullptr : std::make_shared<AdminSocket>(server.gateway(), flags.data);
    return [&, serving_guard, admin_socket] {
      balance.tend(server, hangups.take());
      front_end.monitor.handle_requests(server);
      if (admin_socket) admin_socket->handle_requests();
    };
  };
  cluster::run_gateway(environment.context,
                       {front_end.monitor, front_end.metrics, *threads, front_end.options, on_server});
  return 0;
}

}  // namespace

Command coordinator_command(const Games& games) {
  struct Flags {
    RoleFlags role;
    WorldFlags world;
    CoordinatorFlags coordinator;
    int64_t workers = 1;
    bool no_backup = false;
  };
  auto flags = std::make_shared<Flags>();
  const auto lead = [flags, games](const cluster::RoleContext& context) {
    cluster::CoordinatorOptions options = flags->coordinator.options();
    options.create = [&] { return flags->world.create(games); };
    options.game = flags->world.game;
    options.first_workers = static_cast<size_t>(flags->workers);
    if (!flags->no_backup) options.back_up = std::bind_front(back_up_in_nats, flags->role.nats);
    cluster::run_coordinator(context, options);
  };
  return {
      .name = "coordinator",
      .help = "Lead a cluster, or stand by to; it makes the world if there is none",
      .flags = joined(
          {flags->role.declare(),
           flags->world.declare(games),
           flags->coordinator.declare(),
           {workers_flag(flags->workers, "How many to wait for at first; 1 by default"),
            {.name = "--no-backup", .help = "Do not copy the world before an upgrade", .value = &flags->no_backup}}}),
      .run = [flags, games, lead] { return run_role(flags->role, games, lead); }};
}

Command worker_command(const Games& games) {
  struct Flags {
    RoleFlags role;
    int64_t threads = 0;
  };
  auto flags = std::make_shared<Flags>();
  const auto work = [flags](const cluster::RoleContext& context) {
    const std::unique_ptr<Parallel> threads = start_threads(static_cast<size_t>(flags->threads));
    const auto effort = [&](const Simulation&) {
      return cluster::processor_time() / static_cast<int64_t>(threads->thread_count());
    };
    const auto report_crashes = [&](const Simulation& world) {
      return std::make_shared<CrashReporter>(world, flags->role.log_format == "json");
    };
    cluster::run_worker(context, {.parallel = *threads, .effort = effort, .on_world = report_crashes});
  };
  return {.name = "worker",
          .help = "Step a share of a cluster's world; SIGTERM hands it to the others",
          .flags = joined({flags->role.declare(), {threads_flag(flags->threads)}}),
          .run = [flags, games, work] { return run_role(flags->role, games, work); }};
}

Command gateway_command(const Games& games) {
  auto flags = std::make_shared<GatewayFlags>();
  return {.name = "gateway",
          .help = "Serve a cluster's world to players",
          .flags = joined({declare_nats(flags->nats),
                           declare_map_and_balance(flags->world, games),
                           flags->front_end.declare(),
                           flags->schedule.declare(),
                           {{.name = "--data",
                             .help = "A folder for the admin socket, replays and backups",
                             .value = &flags->data,
                             .is_path = true},
                            threads_flag(flags->threads),
                            {.name = "--unannounced",
                             .help = "Do not print the page's address, or the settings that are for other roles",
                             .value = &flags->unannounced},
                            json_flag(flags->json)}}),
          .run = [flags, games] { return run_gateway(*flags, games); }};
}

}  // namespace myriad::cli
