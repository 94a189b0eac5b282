// The far messages in a segment.
#pragma once

#include "protocol/segment.h"

namespace myriad::protocol {

// False if there were none. The region may be null.
bool write_letters(BitWriter& out, StateWriter& writer, const Game& game, const Region* region, RegionMask known);
std::vector<Letter> read_letters(BitReader& in, StateReader& reader, const World& replica, const RegionKey& key,
                                 const Segments& earlier);

}  // namespace myriad::protocol
