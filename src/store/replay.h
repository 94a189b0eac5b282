// Brings a world from its checkpoint to a later tick by the journal.
#pragma once

#include <chrono>
#include <optional>

#include "sim/world.h"
#include "store/archive.h"
#include "store/entry.h"

namespace myriad {

inline constexpr size_t most_removals_per_tick = 256;
inline constexpr std::chrono::milliseconds longest_rehearsal(60'000);

Entry journaled(Archive& archive, const Game& game, Tick tick);
// For ticks that are known to have run before.
void replay(Archive& archive, World& world, Tick through, RecentMarks& marks);

// The last tick in a journal may be one that crashed, so it is rehearsed first. This adds a removal to its inputs
// for each entity or service whose rule crashes, and returns why if that is not enough.
std::optional<std::string> make_survivable(World& world, Entry& entry,
                                           std::chrono::milliseconds longest = longest_rehearsal);

}  // namespace myriad
