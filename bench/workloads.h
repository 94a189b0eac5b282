// The benchmarks that run Frontier's fixed workloads.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "benchmark.h"
#include "cli/world_flags.h"
#include "frontier/frontier.h"
#include "sim/game/scripted_players.h"

namespace myriad::bench {

inline std::unique_ptr<Simulation> workload(const std::string& scenario, int64_t units, const std::string& seed = "") {
  return cli::WorldFlags{.scenario = scenario, .units = units, .seed = seed}.create({&frontier::game()});
}

inline Input input_for(Id to, const PendingMessage& envelope) { return {envelope, {to}}; }

inline void play(Simulation& world, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) world.advance(scripted_inputs(Survey(world)));
}

Report tick(const Options& options);
Report scale(const Options& options);
Report one_spot(const Options& options);
Report bandwidth(const Options& options);
Report viewers(const Options& options);
Report clients(const Options& options);
Report launch(const Options& options);
Report idle(const Options& options);
Report client_cpu(const Options& options);
Report browser_client(const Options& options);
Report lockstep(const Options& options);
Report rejoin(const Options& options);
Report cluster_of_workers(const Options& options);
Report jobs(const Options& options);

}  // namespace myriad::bench
