// Brings a world from its checkpoint to a later tick by the journal.
#pragma once

#include "sim/world.h"
#include "store/archive.h"
#include "store/entry.h"
#include "store/recovery.h"

namespace myriad {

Entry journaled(Archive& archive, const Game& game, Tick tick);
// For ticks that are known to have run before.
void replay(Archive& archive, World& world, Tick through, RecentMarks& marks);

}  // namespace myriad
