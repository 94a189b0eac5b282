// How many seeds a property test tries. MYRIAD_SEEDS=500 runs a longer search.
#pragma once

#include <cstdint>
#include <cstdlib>

namespace myriad::testing {

inline uint64_t seeds(uint64_t usually = 8) {
  const char* wanted = std::getenv("MYRIAD_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  return wanted != nullptr ? std::strtoull(wanted, nullptr, 10) : usually;
}

}  // namespace myriad::testing
