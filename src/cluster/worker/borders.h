// What a process that steps some regions must be shown of those beside them.
#pragma once

#include <functional>

#include "cluster/transport/world_parts.h"

namespace myriad::cluster {

enum class Since : uint8_t { last_tick, never };

// Adds the entities that the reader's regions can reach or hear, unless it has them as they are. In space, that is
// the whole cell.
void add_strip_for_reader(WorldPartWriter& out, const Game& game, const Region& region,
                          const std::function<bool(const RegionKey&)>& reader_steps, Since shown);

}  // namespace myriad::cluster
