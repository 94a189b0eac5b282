// The benchmarks of Frontier's commanders, and of the summary map.
#pragma once

#include "benchmark.h"

namespace myriad::bench {

Report commanders(const Options& options);
Report summary(const Options& options);
Report day(const Options& options);
Report realm(const Options& options);

}  // namespace myriad::bench
