// A player's command, for a reader who holds the same world. A list of the player's own entities is a set of ranks:
// it comes back in order of kind and id, without repeats, and without those that no longer exist.
#pragma once

#include "schema/bits.h"
#include "sim/query/region_lookup.h"

namespace myriad::protocol {

struct PlayerCommand {
  Player player = 0;
  Value command;
};

void write_command(BitWriter& out, const Survey& survey, const PlayerCommand& given);
// A reader whose world differs may get other entities, but still reaches the end.
PlayerCommand read_command(BitReader& in, const Survey& survey);

}  // namespace myriad::protocol
