// What a world that steps some regions must be shown of those beside them.
#pragma once

#include <cstdint>
#include <functional>

#include "sim/partition/part_codec.h"

namespace myriad {

// `if_changed` is for a reader whose copy shows the previous tick.
enum class BorderUpdate : uint8_t { if_changed, always };

// Adds the entities that the reader's regions can reach or get a near message from. In space, that is the whole cell.
void write_border_copy(WorldPartWriter& out, const Game& game, const RegionState& region,
                       const std::function<bool(const RegionKey&)>& reader_steps, BorderUpdate update);

}  // namespace myriad
