// Taking a whole world out of a cluster's logs, and putting one in.
#pragma once

#include "cluster/gateway/account_state.h"
#include "cluster/log/checkpoints.h"

namespace myriad::cluster {

struct WholeWorld {
  std::unique_ptr<Simulation> world;
  std::vector<AppliedRequest> requests;
  AccountRecords accounts;
  size_t checkpoints_matched = 0;
  MigrationReport migration = {};
  std::string balance_digest = {};
};

enum class Start : uint8_t { last_checkpoint, first_checkpoint };

// Runs the journal in this process, as far as it went at the call. Every checkpoint on the way must have the hash that
// this gives, or it throws a Refusal. Throws LogTruncated if a running cluster drops what it is reading.
WholeWorld gather_world(DurableLog& durable_log, std::span<const Game* const> games, Start start, Parallel& parallel);
// The world as it was at the end of a tick, with today's accounts. Throws a Refusal if the logs no longer hold that
// tick.
WholeWorld gather_world_at(DurableLog& durable_log, std::span<const Game* const> games, Tick tick, Parallel& parallel);
// Throws a Refusal if the cluster has a world.
void install_world(DurableLog& durable_log, const WholeWorld& whole);
// Copies the last checkpoint, the journal after it, the accounts and the kept build into empty logs, without decoding
// the world, and in the formats that they have now, so that the build which wrote them can run the copy.
// Nothing else may be writing the journal.
void copy_logs(DurableLog& from, DurableLog& to, const std::function<void()>& after_each_entry);

}  // namespace myriad::cluster
