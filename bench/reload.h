#pragma once

#include "benchmark.h"

namespace myriad::bench {

Report reload(const Options& options);

}  // namespace myriad::bench
