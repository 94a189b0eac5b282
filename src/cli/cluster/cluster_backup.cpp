#include "cli/cluster/cluster_backup.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstdio>

#include "cli/cluster/commands.h"
#include "cluster/data_copy.h"
#include "cluster/local_nats.h"
#include "import/files.h"
#include "server/thread_pool.h"
#include "store/backup.h"

namespace myriad::cli {

bool holds_a_cluster(const std::filesystem::path& data) {
  return is_there(data / nats_folder_name) && !is_there(data / world_file_name);
}

std::filesystem::path back_up_cluster(const std::filesystem::path& data, const cluster::NatsOptions& nats,
                                      const std::filesystem::path& backups, std::string_view label,
                                      const Games& games) {
  std::optional<cluster::NatsOfFolder> local;
  if (nats.urls.empty()) local.emplace(data / nats_folder_name);
  const std::unique_ptr<Parallel> threads = start_threads(0);
  return make_backup(backups, label, [&](const std::filesystem::path& folder) {
    copy_from_cluster(local ? local->options() : nats, folder, games, {.parallel = threads.get()});
    if (!data.empty()) copy_missing_databases(data, folder);
  });
}

Restoration restore_cluster(const std::filesystem::path& data, const std::filesystem::path& from,
                            std::optional<Tick> tick, const Games& games, Parallel& parallel) {
  world_file_in(from);
  const DataDirectory directory(data);
  const std::filesystem::path store = data / nats_folder_name;
  const DataDirectory stopped(store);
  const std::filesystem::path draft = data / "restoring-cluster";
  std::error_code ignored;
  remove_all(draft, ignored);
  make_private_folder(draft);
  const Restoration done = restore(draft / "copy", from, tick, games, parallel);
  copy_to_cluster(draft / "copy", cluster::NatsOfFolder(draft / nats_folder_name).options(), games,
                  {.parallel = &parallel});
  remove_all(draft / "copy", ignored);
  const std::filesystem::path replaced = dated_name(data, "replaced");
  rename_durably(draft, replaced);
  // In one step, because a cluster that found no store would make a new world.
  if (renameat2(AT_FDCWD, store.c_str(), AT_FDCWD, (replaced / nats_folder_name).c_str(), RENAME_EXCHANGE) != 0)
    throw Refusal(fmt::format("{}: cannot replace it: {}", store.string(), std::generic_category().message(errno)));
  sync_folder(data);
  return {.tick = done.tick, .replaced = replaced, .accounts = done.accounts};
}

}  // namespace myriad::cli
