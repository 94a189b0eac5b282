// Copies a world and its accounts between a single server's files and a cluster's logs. The source is left as it is.
#include <fmt/core.h>

#include <thread>

#include "cli/cluster/commands.h"
#include "cli/cluster/role_flags.h"
#include "cli/figures.h"
#include "cli/saved_world.h"
#include "cluster/conversion.h"
#include "cluster/local_nats.h"
#include "cluster/premises.h"
#include "server/logging.h"
#include "server/thread_pool.h"
#include "sim/save.h"
#include "store/account_file.h"
#include "store/world_store.h"

namespace myriad::cli {
namespace {

constexpr int most_readings = 5;

struct ConvertFlags {
  std::string to;
  std::string data;
  std::string cluster_data;
  cluster::NatsOptions nats;
  bool replay = false;
  bool accept_loss = false;
  bool json = false;
};

bool is_there(const std::filesystem::path& path) {
  std::error_code ignored;
  return exists(path, ignored);
}

cluster::WholeWorld read_files(const std::filesystem::path& data, const Games& games, bool accept_loss,
                               Parallel& parallel) {
  if (!is_there(data / world_file_name)) throw Refusal(fmt::format("--data: {} holds no world", data.string()));
  WorldStore store(data, games, {}, {.accept_loss = accept_loss, .parallel = &parallel, .own_thread = false});
  cluster::WholeWorld whole = {.marks = store.recovered_marks()};
  if (is_there(data / accounts_file_name)) whole.accounts = read_account_file(data / accounts_file_name);
  whole.world = cluster::world_from(store.world().game(), save_world(Survey(store.world())));
  return whole;
}

void write_files(const std::filesystem::path& data, cluster::WholeWorld whole, const Games& games) {
  // In a folder apart, so that the world is never there without its accounts.
  const DataDirectory directory(data);
  const std::filesystem::path draft = directory.begin_swap();
  {
    AccountFile accounts(draft / accounts_file_name);
    for (AccountChange& change : cluster::changes_making(whole.accounts)) accounts.note(std::move(change));
    for (accounts.commit(); accounts.durable_changes() != accounts.changes(); std::this_thread::yield()) {
      if (const std::string trouble = accounts.trouble(); !trouble.empty()) throw Refusal(trouble);
    }
    WorldStore(draft, games, [&] { return NewWorld{std::move(whole.world), {}, whole.marks}; }).close();
  }
  std::error_code ignored;
  remove(directory.commit_swap(), ignored);
}

cluster::WholeWorld read_logs(cluster::Logbook& logbook, const Games& games, bool replay, Parallel& parallel) {
  for (int readings = 1;; ++readings) {
    try {
      return gather_world(logbook, games, replay ? cluster::Start::first_checkpoint : cluster::Start::last_checkpoint,
                          parallel);
    } catch (const cluster::Overtaken& missing) {
      if (readings == most_readings)
        throw Refusal(fmt::format("{}; if the cluster is running, stop it or give it --keep-journal", missing.what()));
    }
  }
}

int run_convert(const ConvertFlags& flags, const Games& games) {
  const bool to_cluster = flags.to == "cluster";
  if (flags.nats.urls.empty() == flags.cluster_data.empty()) throw Refusal("give one of --nats and --cluster-data");
  const std::filesystem::path store = std::filesystem::path(flags.cluster_data) / nats_folder_name;
  if (!to_cluster && !flags.cluster_data.empty() && !is_there(store))
    throw Refusal(fmt::format("--cluster-data: {} holds no cluster", flags.cluster_data));
  if (!to_cluster && is_there(flags.data) && !databases_in(flags.data).empty())
    throw Refusal(fmt::format("--data: {} holds a world already; choose an empty folder", flags.data));
  start_logging({.level = LogLevel::warning});
  const std::unique_ptr<Parallel> threads = start_threads(0);
  cluster::WholeWorld whole;
  if (to_cluster) whole = read_files(flags.data, games, flags.accept_loss, *threads);

  std::optional<cluster::LocalNats> own_nats;
  if (!flags.cluster_data.empty()) own_nats.emplace(store);
  const std::unique_ptr<cluster::Link> link = connect_to_nats(own_nats ? own_nats->options() : flags.nats);
  cluster::Logbook logbook = cluster::impatient_logbook(*link);
  if (to_cluster) {
    install_world(logbook, whole);
  } else {
    whole = read_logs(logbook, games, flags.replay, *threads);
    if (const auto objection = whole.migration.objection(); objection && !flags.accept_loss) throw Refusal(*objection);
  }
  const Survey survey(*whole.world);
  const Figures figures = {{"tick", whole.world->tick()},
                           {"units", survey.census().entities},
                           {"hash", fmt::format("{:016x}", survey.hash())},
                           {"accounts", uint64_t{whole.accounts.accounts.size()}},
                           {"checkpoints_matched", uint64_t{whole.checkpoints_matched}}};
  if (!to_cluster) write_files(flags.data, std::move(whole), games);
  print_figures(figures, flags.json);
  return 0;
}

}  // namespace

Command convert_command(const Games& games) {
  auto flags = std::make_shared<ConvertFlags>();
  return {.name = "convert",
          .help = "Copy a world and its accounts from a single server to a cluster, or back",
          .flags = joined(
              {{{.name = "--to",
                 .help = "Which gets the copy",
                 .value = &flags->to,
                 .required = true,
                 .choices = {"cluster", "sqlite"}},
                {.name = "--data", .help = "The single server's folder", .value = &flags->data, .required = true},
                {.name = "--cluster-data",
                 .help = "A stopped local cluster's folder, in place of --nats",
                 .value = &flags->cluster_data},
                {.name = "--replay",
                 .help = "Start from the cluster's oldest checkpoint, and check the hash of each later one",
                 .value = &flags->replay},
                accept_loss_flag(flags->accept_loss),
                json_flag(flags->json)},
               declare_nats(flags->nats, false)}),
          .run = [flags, games] { return run_convert(*flags, games); }};
}

}  // namespace myriad::cli
