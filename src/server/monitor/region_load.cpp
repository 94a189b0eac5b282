#include "server/monitor/region_load.h"

#include <algorithm>

#include "sim/query/region_lookup.h"

namespace myriad {

std::vector<RegionLoad> region_loads(const Simulation& world) {
  std::vector<RegionLoad> loads;
  for (const RegionState* region : world.regions().all()) {
    if (!region->owned || region->key.is_hold()) continue;
    RegionLoad load = {.key = region->key};
    Survey::each_in(*region, [&](Found found) {
      ++load.entities;
      load.load += found.head->idle ? 0 : 1;
    });
    const auto holding = [](const OwnerCount& count) { return count.owner == 0 ? 0 : count.count; };
    if (!region->owners.empty()) load.player = std::ranges::max(region->owners, {}, holding).owner;
    if (load.entities != 0) loads.push_back(load);
  }
  return loads;
}

}  // namespace myriad
