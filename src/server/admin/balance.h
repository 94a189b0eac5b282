// A new balance for a running world, whether it comes by a signal or from `myriad admin`.
#pragma once

#include <string>

#include "sim/simulation.h"

namespace myriad {

// The world's settings under the balance in a file, to be submitted as an input. Throws a Refusal.
Value settings_under_balance(const Simulation& world, std::string file_bytes, const std::string& file_name);

}  // namespace myriad
