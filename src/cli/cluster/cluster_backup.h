// Backups of a cluster. They are ordinary data directories, so they are checked and rotated as a single server's are.
#pragma once

#include <filesystem>

#include "cli/world_flags.h"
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
// Gives a stopped local cluster the world and accounts of a backup. Nothing changes unless all of it can be done.
Restoration restore_cluster(const std::filesystem::path& data, const std::filesystem::path& from,
                            std::optional<Tick> tick, const Games& games, Parallel& parallel,
                            const RestoreOptions& options);
// Copies a stopped local cluster's logs as they are, once for each set of rules. Call it before a start that may lose
// something. The copy is itself a cluster's data directory.
void keep_logs_before_upgrade(const std::filesystem::path& data, const std::filesystem::path& backups,
                              const Games& games);

}  // namespace myriad::cli
