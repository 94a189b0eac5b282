#include "fixed/sqrt.h"

#include <bit>

namespace myriad {

uint32_t floor_sqrt(uint64_t value) {
  if (value == 0) return 0;
  // Newton's method falls monotonically to the floor from any start above it.
  uint64_t root = uint64_t{1} << ((std::bit_width(value) + 1) / 2);
  for (uint64_t next = (root + value / root) / 2; next < root; next = (root + value / root) / 2) root = next;
  return static_cast<uint32_t>(root);
}

}  // namespace myriad
