// Copies a world and its accounts between a cluster's logs and a single server's data folder. The source is left as it
// is. Both functions throw a Refusal.
#pragma once

#include <filesystem>

#include "cluster/log/conversion.h"
#include "cluster/transport/nats_link.h"

namespace myriad::cluster {

struct Copied {
  Tick tick = 0;
  uint64_t units = 0;
  uint64_t hash = 0;
  uint64_t accounts = 0;
  uint64_t checkpoints_matched = 0;
};

struct CopyOptions {
  Start start = Start::last_checkpoint;
  Parallel* parallel = &Parallel::serial();
  bool accept_loss = false;
  std::optional<Tick> tick = {};  // Of a cluster's world, if not its last.
};

// Writes world.db and accounts.db, synced, with all that was acknowledged before the call. The cluster may be running:
// nothing is written to NATS. The folder must hold no database.
Copied copy_from_cluster(NatsOptions nats, const std::filesystem::path& data, std::span<const Game* const> games,
                         const CopyOptions& options = {});
// The cluster must have no world. The folder is opened as `serve` opens it, so a newer build migrates it first.
Copied copy_to_cluster(const std::filesystem::path& data, const NatsOptions& nats, std::span<const Game* const> games,
                       const CopyOptions& options = {});

}  // namespace myriad::cluster
