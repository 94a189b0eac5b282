// Our 16.16 arithmetic beside libfixmath's: speed and greatest error, on the same inputs.
#pragma once

#include "benchmark.h"

namespace myriad::bench {

Report fixed_point(const Options& options);

}  // namespace myriad::bench
