// Every role on this machine, under a supervisor.
#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdio>

#include "base/logging.h"
#include "base/sighup.h"
#include "cli/cluster/cluster_backup.h"
#include "cli/cluster/commands.h"
#include "cli/cluster/role_flags.h"
#include "cli/figures.h"
#include "cli/serve/backup_schedule.h"
#include "cli/serve/data_folder.h"
#include "cli/serve/front_end.h"
#include "cluster/process/local_run.h"
#include "cluster/process/supervisor.h"
#include "store/backup/backup.h"
#include "store/sqlite/world_database.h"

namespace myriad::cli {
namespace {

constexpr int64_t most_of_a_role = 16;

struct ClusterFlags {
  WorldFlags world;
  FrontEndFlags front_end;
  CoordinatorFlags coordinator;
  DataFlags data;
  ScheduleFlags schedule;
  int64_t workers = 0;
  int64_t gateways = 1;
  int64_t coordinators = 2;
  bool json = false;
};

std::filesystem::path store_in(const std::filesystem::path& data) {
  if (data.empty()) return {};
  if (std::error_code ignored; exists(data / world_file_name, ignored) && !exists(data / nats_folder_name, ignored)) {
    throw Refusal(
        fmt::format("{0} holds a single server's world; run `convert --to cluster --data {0} --cluster-data "
                    "DIR` and use that",
                    data.string()));
  }
  make_private_folder(data);
  spdlog::info("the world is kept in {}", data.string());
  return data / nats_folder_name;
}

// Only those that the file sets: a single server's default window would keep dozens of copies of the world.
void apply_storage_keys(const ConfigFlags& file, const StorageConfig& storage, CoordinatorFlags& flags) {
  if (!flags.checkpoint_seconds && file.sets("storage.checkpoint_seconds"))
    flags.checkpoint_seconds = storage.checkpoint_seconds;
  if (!flags.rewind_minutes && file.sets("storage.rewind_minutes")) flags.rewind_minutes = storage.rewind_minutes;
}

void add_roles(cluster::Supervisor& supervisor, ClusterFlags flags, const Config& config, const Games& games) {
  const std::string log_format = config.log.format == LogFormat::json ? "--log-format=json" : "--log-format=text";
  const std::string quiet = fmt::format("--quiet={}", config.log.level >= LogLevel::warning);
  apply_storage_keys(flags.front_end.config, config.storage, flags.coordinator);
  flags.coordinator.upgrade = true;  // Every role is this build, so none can be left behind.
  std::vector<std::string> leading = arguments_for(
      joined({flags.world.declare(games), flags.coordinator.declare(), {workers_flag(flags.workers, "")}}));
  // `run_cluster` has copied the whole store already.
  leading.insert(leading.end(), {"--no-backup", log_format, quiet});
  for (int64_t nth = 0; nth < flags.coordinators; ++nth) supervisor.add("coordinator", leading);
  const std::string threads = fmt::format(
      "--threads={}", flags.world.threads != 0 ? flags.world.threads : cluster::threads_for_each(flags.workers));
  for (int64_t nth = 0; nth < flags.workers; ++nth) supervisor.add("worker", {threads, log_format, quiet});

  const auto nth_port = [](uint16_t first, int64_t nth) { return first == 0 ? 0 : first + nth; };
  for (int64_t nth = 0; nth < flags.gateways; ++nth) {
    ConfigFlags& own = flags.front_end.config;
    own.port = nth_port(config.network.port, nth);
    if (config.network.udp) own.udp_port = nth_port(config.network.udp_port, nth);
    std::vector<std::string> arguments =
        arguments_for(joined({flags.front_end.declare(), declare_map_and_balance(flags.world, games)}));
    arguments.insert(arguments.end(), {"--unannounced", threads});
    if (!config.storage.data.empty())
      arguments.push_back("--data=" + config.storage.data + (nth == 0 ? "" : fmt::format("/gateway-{}", nth + 1)));
    std::ranges::copy(
        nth == 0 ? arguments_for(flags.schedule.declare()) : std::vector<std::string>{"--backup-minutes=0"},
        std::back_inserter(arguments));
    supervisor.add("gateway", arguments);
  }
}

void announce(cluster::Supervisor& supervisor, bool json) {
  Figures figures;
  for (cluster::Supervisor::Child& child : supervisor.children()) {
    if (child.role() != "gateway") continue;
    const uint64_t port = std::stoul(child.status.substr(child.status.rfind(':') + 1));
    // One that is started again must be where its players will look for it.
    std::ranges::replace(child.arguments, std::string("--port=0"), fmt::format("--port={}", port));
    const std::string number = figures.empty() ? "" : fmt::format("_{}", figures.size() / 2 + 1);
    figures.insert(figures.end(), {{"url" + number, child.status}, {"port" + number, port}});
    if (!json) fmt::print("Serving on a cluster. Open {}\n", child.status);
  }
  if (json) print_figures(figures, true);
  (void)std::fflush(stdout);
}

// So that they read their certificate and the balance again.
void pass_hangup_to_gateways(cluster::Supervisor& supervisor) {
  for (const cluster::Supervisor::Child& child : supervisor.children()) {
    if (child.role() == "gateway" && child.process) child.process->signal(SIGHUP);
  }
}

// Returns when it is asked to stop, and the roles have stopped.
void supervise(const ClusterFlags& flags, const Config& config, const Games& games,
               const std::function<void()>& on_ready) {
  catch_stop_signals();
  SighupWatcher hangups;
  cluster::Supervisor supervisor(store_in(config.storage.data));
  add_roles(supervisor, flags, config, games);
  while (!is_asked_to_stop() && !supervisor.is_ready()) supervisor.poll();
  if (!supervisor.is_ready()) return;
  on_ready();
  announce(supervisor, flags.json);
  while (!is_asked_to_stop()) {
    supervisor.poll();
    if (hangups.take()) pass_hangup_to_gateways(supervisor);
  }
}

int run_cluster(const ClusterFlags& flags, const Games& games) {
  Config config = flags.front_end.load_config();
  start_logging(config.log);
  const DataFolder folder(flags.data, config, flags.world, games, "cluster");
  config.storage.data = folder.path().string();
  (void)flags.front_end.monitor.password();  // Made once, and not by each gateway.
  const std::filesystem::path& data = folder.path();
  bool is_backup_current =
      !data.empty() &&
      back_up_logs_before_upgrade(data, backups_folder(data, flags.schedule.over(config.storage).backups), games);
  try {
    supervise(flags, config, games, [&] {
      is_backup_current = false;
      if (!data.empty()) note_rules_in_use(data, games);
    });
  } catch (const Refusal&) {
    if (is_backup_current) note_backup_is_current(data);
    throw;
  }
  return 0;
}

}  // namespace

Command cluster_command(const Games& games) {
  auto flags = std::make_shared<ClusterFlags>();
  const auto count = [](std::string name, std::string help, int64_t& value) {
    return Flag{.name = std::move(name), .help = std::move(help), .value = &value, .least = 1, .most = most_of_a_role};
  };
  return {.name = "cluster",
          .help = "Serve a world from several processes on this machine, with their own nats-server",
          .flags = joined({{workers_flag(flags->workers, "How many to divide the world among", true),
                            count("--gateways", "1 by default; the others take the next ports", flags->gateways),
                            count("--coordinators", "2 by default, so that one stands by", flags->coordinators),
                            json_flag(flags->json)},
                           flags->data.declare(),
                           flags->schedule.declare(),
                           flags->world.declare(games),
                           flags->front_end.declare(),
                           flags->coordinator.declare()}),
          .run = [flags, games] { return run_cluster(*flags, games); }};
}

}  // namespace myriad::cli
