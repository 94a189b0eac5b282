// A headless run on a cluster that lasts no longer: worker processes and a nats-server, coordinated from this one.
#pragma once

#include <filesystem>

#include "cluster/coordinator/coordinator.h"

namespace myriad::cluster {

struct LocalRun {
  std::filesystem::path program;  // Which has the `worker` command.
  int64_t threads = 1;            // For each worker.
  bool wants_world = false;
  // It has `first_workers` workers. It must have a world to create and a last tick.
  CoordinatorOptions options;
};

struct LocalOutcome {
  WorldTotals totals;
  double peak_megabytes = 0;  // Summed over the workers.
  std::unique_ptr<Simulation> world;
};

// This machine's cores, shared out.
int64_t threads_for_each(int64_t workers);

// Throws a Refusal, as when any of the processes dies.
LocalOutcome run_locally(LocalRun run, std::span<const Game* const> games);

}  // namespace myriad::cluster
