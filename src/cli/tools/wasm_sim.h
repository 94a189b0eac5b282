// Runs a world's ticks in the WebAssembly build, under Node.js. The world goes there and back as a save.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/query/region_lookup.h"

namespace myriad::cli {

struct SimPlan {
  int64_t ticks = 0;
  int64_t partitions = 1;
  bool step_idle_regions = false;
  bool save = false;
};

struct SimOutcome {
  Tick tick = 0;
  Census census;
  uint64_t hash = 0;
  std::vector<double> tick_ms;
  double peak_megabytes = 0;
  std::string save;  // Empty unless the plan asks for it.
};

// Refuses when Node.js or the module is missing, or the module fails.
SimOutcome simulate_in_wasm(const Simulation& world, const SimPlan& plan);

}  // namespace myriad::cli
