// The tick's parallel-for, on oneTBB.
#pragma once

#include <cstddef>
#include <memory>

#include "sim/tick/parallel.h"

namespace myriad {

inline constexpr size_t most_threads = 256;

// Zero means one for each core. More threads than cores are really started.
std::unique_ptr<Parallel> start_threads(size_t count);

}  // namespace myriad
