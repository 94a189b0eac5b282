// What the parts of the job system work with.
#pragma once

#include <functional>
#include <optional>

#include "myriad/fixed/random.h"
#include "replication/replicator.h"
#include "server/accounts/account_registry.h"
#include "server/accounts/secrets.h"
#include "server/monitor/metrics.h"

namespace myriad {

// True for a computer player that is not this server's to play.
using IsTaken = std::function<bool(Player)>;

struct JobContext {
  // Each purpose has its own secret, so that what helpers see of one says nothing of another.
  enum class Purpose : uint8_t { choosing_helpers, assignment_lengths, audits, job_ids };

  const Game& game() const { return world.game(); }
  Random secret_random(Purpose purpose) const {
    return Random(seed ? *seed : random_number(), static_cast<uint64_t>(purpose));
  }

  const Simulation& world;
  Replicator& replicator;
  AccountRegistry& registry;
  const Clock& clock;
  Metrics& metrics;
  JobLimits limits;
  bool predicted = true;  // Otherwise clients may learn nothing that their players cannot see.
  std::optional<uint64_t> seed;
};

}  // namespace myriad
