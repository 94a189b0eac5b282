#include "cli/cluster/cluster_backup.h"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <spdlog/spdlog.h>

#include <cstdio>

#include "base/files.h"
#include "cli/cluster/commands.h"
#include "cluster/coordinator/membership.h"
#include "cluster/log/data_copy.h"
#include "cluster/process/local_nats.h"
#include "cluster/process/role_environment.h"
#include "myriad/fixed/hash.h"
#include "protocol/session/messages.h"
#include "server/thread_pool.h"
#include "store/backup/backup.h"

namespace myriad::cli {
namespace {

// What is left of a world's longest name once the date is added.
constexpr size_t longest_name_in_backup = 40;
constexpr std::string_view rules_marker_prefix = "runs-under-";

std::filesystem::path rules_marker(const std::filesystem::path& data, const Games& games) {
  uint64_t rules = 0;
  for (const Game* game : games) rules = hash_of(rules, protocol::rules_hash(*game));
  return data / nats_folder_name / fmt::format("{}{:016x}", rules_marker_prefix, rules);
}

std::filesystem::path backup_stamp(const std::filesystem::path& data) { return data / nats_folder_name / "backed-up"; }

// Judged by the files' times, because an older build may have run the world since, and left no marker.
bool is_unchanged_since_backup(const std::filesystem::path& data) {
  std::error_code error;
  const auto stamped_at = last_write_time(backup_stamp(data), error);
  if (error) return false;
  for (std::filesystem::recursive_directory_iterator file(data / nats_folder_name, error); !error && file != end(file);
       file.increment(error)) {
    std::error_code vanished;
    if (file->is_regular_file(vanished) && file->last_write_time(vanished) > stamped_at) return false;
  }
  return !error;
}

}  // namespace

bool holds_a_cluster(const std::filesystem::path& data) {
  return is_there(data / nats_folder_name) && !is_there(data / world_file_name);
}

std::filesystem::path back_up_cluster(const std::filesystem::path& data, const cluster::NatsOptions& nats,
                                      const std::filesystem::path& backups, std::string_view label, const Games& games,
                                      bool accept_loss) {
  std::optional<cluster::NatsOfFolder> local;
  if (nats.urls.empty()) local.emplace(data / nats_folder_name);
  const std::unique_ptr<Parallel> threads = start_threads(0);
  return make_backup(backups, label, [&](const std::filesystem::path& folder) {
    copy_from_cluster(local ? local->options() : nats, folder, games,
                      {.parallel = threads.get(), .accept_loss = accept_loss});
    if (!data.empty()) copy_missing_databases(data, folder);
  });
}

Restoration restore_cluster(const std::filesystem::path& data, const std::filesystem::path& from,
                            std::optional<Tick> tick, const Games& games, Parallel& parallel,
                            const RestoreOptions& options) {
  const bool rewinds = from == data;
  if (!rewinds) world_file_in(from);
  const DataDirectory directory(data);
  const std::filesystem::path store = data / nats_folder_name;
  std::optional<DataDirectory> stopped(store);
  const std::filesystem::path draft = data / "restoring-cluster";
  std::error_code ignored;
  remove_all(draft, ignored);
  make_private_folder(draft);
  const std::shared_ptr<void> tidy_up(nullptr, [&](void*) { remove_all(draft, ignored); });
  if (rewinds) {
    stopped.reset();  // The NATS that reads the store takes the lock.
    copy_from_cluster(cluster::NatsOfFolder(store).options(), draft / "copy", games,
                      {.parallel = &parallel, .tick = tick});
    stopped.emplace(store);
  } else {
    restore(draft / "copy", from, tick, games, parallel, options);
  }
  const cluster::Copied done =
      copy_to_cluster(draft / "copy", cluster::NatsOfFolder(draft / nats_folder_name).options(), games,
                      {.parallel = &parallel, .accept_loss = options.accept_loss});
  remove_all(draft / "copy", ignored);
  note_rules_in_use(draft, games);
  const std::filesystem::path replaced = dated_name(data, "replaced");
  rename_durably(draft, replaced);
  // In one step, because a cluster that found no store would make a new world.
  if (renameat2(AT_FDCWD, store.c_str(), AT_FDCWD, (replaced / nats_folder_name).c_str(), RENAME_EXCHANGE) != 0)
    throw Refusal(fmt::format("{}: cannot replace it: {}", store.string(), std::generic_category().message(errno)));
  sync_folder(data);
  return {.tick = done.tick, .replaced = replaced, .accounts = done.accounts};
}

bool back_up_logs_before_upgrade(const std::filesystem::path& data, const std::filesystem::path& backups,
                                 const Games& games) {
  if (!holds_a_cluster(data) || is_there(rules_marker(data, games))) return false;
  if (is_unchanged_since_backup(data)) return true;
  const DataDirectory stopped(data / nats_folder_name);
  const std::filesystem::path copy = make_backup(backups, "upgrade", [&](const std::filesystem::path& folder) {
    auto complaint = complaint_of({"cp", "-a", "--", stopped.path(), folder});
    if (!complaint) complaint = complaint_of({"sync", "--file-system", "--", folder});
    if (complaint) throw Refusal(*complaint);
  });
  spdlog::info("the cluster as it was is kept in {}", copy.string());
  return true;
}

void note_backup_is_current(const std::filesystem::path& data) { write_file(backup_stamp(data), ""); }

void note_rules_in_use(const std::filesystem::path& data, const Games& games) {
  const std::filesystem::path own = rules_marker(data, games);
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(own.parent_path())) {
    if (file != own && file.filename().string().starts_with(rules_marker_prefix)) std::filesystem::remove(file);
  }
  std::filesystem::remove(backup_stamp(data));
  write_file(own, "");
}

void back_up_in_nats(cluster::NatsOptions nats, cluster::DurableLog& durable_log,
                     const std::function<void()>& keep_lease) {
  nats.world = fmt::format("{}-upgrade-{:%Y%m%d-%H%M%S}", nats.world.substr(0, longest_name_in_backup),
                           fmt::gmtime(std::time(nullptr)));
  const std::unique_ptr<cluster::Link> link =
      cluster::run_in_background(keep_lease, [&] { return connect_to_nats(nats); });
  cluster::DurableLog copy = cluster::log_with_retry_limit(*link);
  copy_logs(durable_log, copy, keep_lease);
  spdlog::info("the cluster as it was is kept in --world {}", nats.world);
}

}  // namespace myriad::cli
