// Brings a world from its checkpoint to a later tick by the journal.
#pragma once

#include "sim/simulation.h"
#include "store/journal/entry.h"
#include "store/journal/recovery.h"
#include "store/sqlite/world_database.h"

namespace myriad {

JournalEntry journaled(WorldDatabase& database, const Game& game, Tick tick);
// For ticks that are known to have run before.
void replay(WorldDatabase& database, Simulation& world, Tick through, RecentRequests& requests);

}  // namespace myriad
