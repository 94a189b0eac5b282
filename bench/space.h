// The benchmarks that run Drift's swarm.
#pragma once

#include "drift/drift.h"
#include "workloads.h"

namespace myriad::bench {

inline std::unique_ptr<Simulation> swarm_of(int64_t bodies) {
  return cli::WorldFlags{.scenario = "swarm", .units = bodies}.create({&drift::game()});
}

Report swarm(const Options& options);
Report haven(const Options& options);
Report stream(const Options& options);

}  // namespace myriad::bench
