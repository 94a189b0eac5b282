#include "nav/quick_length.h"

namespace myriad::nav {

constinit const std::array<uint32_t, 1025> roots = [] {
  std::array<uint32_t, 1025> table{};
  for (uint64_t index = 0; index < table.size(); ++index) {
    uint64_t root = 0;
    for (uint64_t bit = 1U << 21U; bit != 0; bit >>= 1U) {
      if ((root | bit) * (root | bit) <= index << 32U) root |= bit;
    }
    table[index] = static_cast<uint32_t>(root);
  }
  return table;
}();

}  // namespace myriad::nav
