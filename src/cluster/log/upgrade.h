// Brings a cluster's world under new rules, and keeps in the logs the build that can replay their journal.
#pragma once

#include "cluster/coordinator/coordinator.h"
#include "cluster/coordinator/membership.h"
#include "cluster/log/checkpoints.h"
#include "store/checkpoint/checkpointer.h"

namespace myriad::cluster {

struct MigratedWorld {
  LoadedWorld loaded;
  LogPosition journal_at = 0;  // Of the last entry.
  Tick last_tick = 0;
  std::optional<std::string> obstacle;  // Why the world has stopped short of that tick, and what to do.
};

// Loads all of a checkpoint that other rules wrote, and replays the journal. `keep_lease` is called often.
// Throws a Refusal.
MigratedWorld load_under_new_rules(DurableLog& durable_log, const ManifestEntry& manifest, const Game& game,
                                   bool replay_anyway, const std::function<void()>& keep_lease);
// The kept build's side of that.
LoadedWorld read_handed_checkpoint(std::string_view checkpoint, const Game& game);

// For a coordinator that has just taken the lease. No entry is journaled under new rules before there is a checkpoint
// under them, and a build that has them. Throws a Refusal, having changed nothing.
void upgrade_and_keep_build(Membership& membership, std::span<const Game* const> games,
                            const CoordinatorOptions& options);

}  // namespace myriad::cluster
