// Gets a cluster past a tick whose rules crash its workers, with the single server's `repair_tick`.
#pragma once

#include "cluster/coordinator/membership.h"

namespace myriad::cluster {

// Loads the whole world, and tries the journal's last tick in a child process. If that crashes, it appends the tick
// again with the fixes, which replaces the first entry. Throws UnrepairableCrash and LogTruncated.
void repair_last_tick(Membership& membership, std::span<const Game* const> games);

}  // namespace myriad::cluster
