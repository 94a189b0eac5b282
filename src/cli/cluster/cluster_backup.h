// Backups of a cluster. They are ordinary data directories, so they are checked and rotated as a single server's are.
#pragma once

#include <filesystem>

#include "cli/world_flags.h"
#include "cluster/log/durable_log.h"
#include "cluster/transport/nats_link.h"
#include "store/backup/restore.h"

namespace myriad::cli {

// Whether it is the data directory of a local cluster.
bool holds_a_cluster(const std::filesystem::path& data);

// These throw a Refusal.

// Of the cluster that `nats` names, or else of the local one in `data`. Returns the new folder in `backups`.
std::filesystem::path back_up_cluster(const std::filesystem::path& data, const cluster::NatsOptions& nats,
                                      const std::filesystem::path& backups, std::string_view label, const Games& games,
                                      bool accept_loss);
// Gives a stopped local cluster the world and accounts of a backup, or rewinds it if `from` is `data`. Nothing changes
// unless all of it can be done.
Restoration restore_cluster(const std::filesystem::path& data, const std::filesystem::path& from,
                            std::optional<Tick> tick, const Games& games, Parallel& parallel,
                            const RestoreOptions& options);
// Copies a stopped local cluster's logs as they are, unless they last ran under these rules. The copy is itself a
// cluster's data directory. Returns whether there is a current copy, from this call or an earlier one.
bool back_up_logs_before_upgrade(const std::filesystem::path& data, const std::filesystem::path& backups,
                                 const Games& games);
// Call once NATS has stopped after a refused start, so that trying again does not fill the disk with copies.
void note_backup_is_current(const std::filesystem::path& data);
// Call once the world runs under these rules.
void note_rules_in_use(const std::filesystem::path& data, const Games& games);
// Copies the logs to a new world on the same NATS, for a coordinator that has no disk.
void back_up_in_nats(cluster::NatsOptions nats, cluster::DurableLog& durable_log,
                     const std::function<void()>& keep_lease);

}  // namespace myriad::cli
