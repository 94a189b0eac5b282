// Myriad's navigator beside Recast and Detour.
#pragma once

#include "benchmark.h"

namespace myriad::bench {

// Routes a second, from two points to the final straightened path.
Report path_benchmark(const Options& options);
// The time from placing or removing a building until the mesh is whole again.
Report edit_benchmark(const Options& options);

}  // namespace myriad::bench
