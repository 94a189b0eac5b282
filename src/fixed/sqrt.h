// Exact integer square roots.
#pragma once

#include <cstdint>

namespace myriad {

// The largest root with root * root <= value.
uint32_t floor_sqrt(uint64_t value);

}  // namespace myriad
