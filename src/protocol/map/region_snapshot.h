// A whole region, for any viewer who gains it. Each entity is a difference from an earlier one of its kind: in a crowd,
// from whichever is most like it, which tends to be under the same orders.
#pragma once

#include <vector>

#include "sim/save/state_codec.h"

namespace myriad::protocol {

// A crowded one is compressed.
BitWriter write_region_snapshot(const Simulation& world, const RegionKey& key);
std::vector<EntityCopy> read_region_snapshot(BitReader& in, const Simulation& replica, const RegionKey& key);

}  // namespace myriad::protocol
