// A role's real surroundings: NATS, the clock, and random names.
#pragma once

#include "cluster/log/durable_log.h"
#include "cluster/role.h"
#include "cluster/transport/nats_link.h"

namespace myriad::cluster {

struct RoleEnvironment {
  // Throws a Refusal.
  RoleEnvironment(const NatsOptions& nats, std::span<const Game* const> games, std::function<bool()> asked_to_stop);

  std::unique_ptr<Link> link;
  SteadyClock clock;
  Gauges gauges;
  RoleContext context;
};

// For a command that is no role. It throws a Refusal once NATS has failed it too often.
DurableLog log_with_retry_limit(Link& link);

// The processor time that this process has used.
Clock::Time processor_time();

}  // namespace myriad::cluster
