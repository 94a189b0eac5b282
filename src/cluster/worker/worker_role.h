// A worker: it waits to be given a share of the world, and steps it in time with the others.
#pragma once

#include "cluster/role.h"
#include "sim/simulation.h"

namespace myriad::cluster {

struct WorkerOptions {
  Parallel& parallel;
  // A running total of the work done, by which regions are shared out.
  std::function<Clock::Time(const Simulation&)> effort;
  // How long it waits for its share to be taken over, once it is asked to stop.
  Clock::Time longest_drain = std::chrono::seconds(30);
  // Called with each world that it takes on. The result is destroyed before that world is.
  std::function<std::shared_ptr<void>(const Simulation&)> on_world = {};
};

// Returns once it has been asked to stop and has no share. Throws a Refusal if the cluster runs other rules.
void run_worker(const RoleContext& context, const WorkerOptions& options);

}  // namespace myriad::cluster
