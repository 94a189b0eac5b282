// The state that a player is sent of one of their own entities while it is streamed, so that a script can play it.
#pragma once

#include "sim/simulation.h"

namespace myriad {

// With its ids and positions blanked. After the first, only its choices and flags are brought up to date, if those
// explain its activity. Empty if `last` already does.
Value own_state_to_send(const Simulation& world, Id id, const Value& last);

}  // namespace myriad
