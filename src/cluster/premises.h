// A role's real surroundings: NATS, the clock, and random names.
#pragma once

#include "cluster/logbook.h"
#include "cluster/nats_link.h"
#include "cluster/role.h"

namespace myriad::cluster {

struct Premises {
  // Throws a Refusal.
  Premises(const NatsOptions& nats, std::span<const Game* const> games, std::function<bool()> asked_to_stop);

  std::unique_ptr<Link> link;
  SteadyClock clock;
  Gauges gauges;
  Host host;
};

// For a command that is no role. It throws a Refusal once NATS has failed it too often.
Logbook impatient_logbook(Link& link);

// The processor time that this process has used.
Clock::Time processor_time();

}  // namespace myriad::cluster
