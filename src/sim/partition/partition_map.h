// Which partition of a divided world steps what.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/simulation.h"

namespace myriad {

using PartitionId = uint32_t;

struct PartitionMap {
  std::vector<PartitionId> partitions;  // The first runs the arbiter.
  std::function<PartitionId(const RegionKey&)> owner_of_region;
  std::function<PartitionId(Player)> owner_of_services;

  WorldScope scope_of(PartitionId self) const {
    return {[self, owner_of = owner_of_region](const RegionKey& key) { return owner_of(key) == self; },
            [self, owner_of = owner_of_services](Player player) { return owner_of(player) == self; }};
  }
};

}  // namespace myriad
