// The far messages in a segment.
#pragma once

#include "protocol/map/segment.h"

namespace myriad::protocol {

// False if there were none. The region may be null.
bool write_far_messages(BitWriter& out, StateWriter& writer, const Game& game, const RegionState* region,
                        RegionMask known);
std::vector<FarMessage> read_far_messages(BitReader& in, StateReader& reader, const Simulation& replica,
                                          const RegionKey& key, const Segments& earlier);

}  // namespace myriad::protocol
