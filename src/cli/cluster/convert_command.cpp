// Copies a world and its accounts between a single server's files and a cluster's logs. The source is left as it is.
#include <fmt/core.h>

#include "base/logging.h"
#include "cli/cluster/cluster_backup.h"
#include "cli/cluster/commands.h"
#include "cli/cluster/role_flags.h"
#include "cli/figures.h"
#include "cli/tools/saved_world.h"
#include "cluster/log/data_copy.h"
#include "cluster/process/local_nats.h"
#include "server/thread_pool.h"
#include "store/sqlite/world_database.h"

namespace myriad::cli {
namespace {

struct ConvertFlags {
  std::string to;
  std::string data;
  std::string cluster_data;
  cluster::NatsOptions nats;
  std::optional<int64_t> tick;
  bool replay = false;
  bool accept_loss = false;
  bool json = false;
};

int run_convert(const ConvertFlags& flags, const Games& games) {
  const bool to_cluster = flags.to == "cluster";
  if (flags.nats.urls.empty() == flags.cluster_data.empty()) throw Refusal("give one of --nats and --cluster-data");
  if (flags.tick && (to_cluster || flags.replay))
    throw Refusal("--tick goes only with --to sqlite, and not with --replay");
  const std::filesystem::path store = std::filesystem::path(flags.cluster_data) / nats_folder_name;
  std::error_code ignored;
  if (!to_cluster && !flags.cluster_data.empty() && !exists(store, ignored))
    throw Refusal(fmt::format("--cluster-data: {} holds no cluster", flags.cluster_data));
  if (to_cluster && !exists(std::filesystem::path(flags.data) / world_file_name, ignored))
    throw Refusal(fmt::format("--data: {} holds no world", flags.data));
  start_logging({.level = LogLevel::warning});
  const std::unique_ptr<Parallel> threads = start_threads(0);
  std::optional<cluster::NatsOfFolder> local;
  if (!flags.cluster_data.empty()) local.emplace(store);
  const cluster::NatsOptions& nats = local ? local->options() : flags.nats;
  const cluster::CopyOptions options = {
      .start = flags.replay ? cluster::Start::first_checkpoint : cluster::Start::last_checkpoint,
      .parallel = threads.get(),
      .accept_loss = flags.accept_loss,
      .tick = flags.tick};
  const cluster::Copied copied = to_cluster ? copy_to_cluster(flags.data, nats, games, options)
                                            : copy_from_cluster(nats, flags.data, games, options);
  if (to_cluster && local) note_rules_in_use(flags.cluster_data, games);
  print_figures({{"tick", copied.tick},
                 {"units", copied.units},
                 {"hash", fmt::format("{:016x}", copied.hash)},
                 {"accounts", copied.accounts},
                 {"checkpoints_matched", copied.checkpoints_matched}},
                flags.json);
  return 0;
}

}  // namespace

Command convert_command(const Games& games) {
  auto flags = std::make_shared<ConvertFlags>();
  return {.name = "convert",
          .help = "Copy a world and its accounts from a single server to a cluster, or back",
          .flags = joined({{{.name = "--to",
                             .help = "Which gets the copy",
                             .value = &flags->to,
                             .required = true,
                             .choices = {"cluster", "sqlite"}},
                            {.name = "--data",
                             .help = "The single server's folder",
                             .value = &flags->data,
                             .required = true,
                             .is_path = true},
                            {.name = "--cluster-data",
                             .help = "A local cluster's folder, in place of --nats",
                             .value = &flags->cluster_data,
                             .is_path = true},
                            {.name = "--replay",
                             .help = "Start from the cluster's oldest checkpoint, and check the hash of each later one",
                             .value = &flags->replay},
                            {.name = "--tick",
                             .help = "Copy the cluster's world as it was at the end of this tick",
                             .value = &flags->tick},
                            accept_loss_flag(flags->accept_loss),
                            json_flag(flags->json)},
                           declare_nats(flags->nats, false)}),
          .run = [flags, games] { return run_convert(*flags, games); }};
}

}  // namespace myriad::cli
