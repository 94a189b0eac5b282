#include "myriad/fixed/sqrt.h"

namespace myriad::detail {

constinit const std::array<uint16_t, 1024> inverse_roots = [] {
  std::array<uint16_t, 1024> table{};
  for (uint64_t index = 256; index < table.size(); ++index) {
    uint64_t root = 0;
    for (uint64_t bit = 1U << 15U; bit != 0; bit >>= 1U) {
      if ((root | bit) * (root | bit) * (2 * index + 1) <= uint64_t{1} << 41U) root |= bit;
    }
    table[index] = static_cast<uint16_t>(root);
  }
  return table;
}();

}  // namespace myriad::detail
