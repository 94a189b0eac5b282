// Gets a world past a tick that crashes, giving up as little as it can.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "sim/simulation.h"
#include "store/journal/entry.h"

namespace myriad {

inline constexpr size_t most_fixes_per_tick = 256;
// An inbox that still crashes its reader after so many of its messages have been dropped loses all that follow.
inline constexpr size_t most_drops_per_inbox = 16;
inline constexpr std::chrono::milliseconds longest_dry_run(60'000);

// The last tick in a journal may be one that crashed, so it is rehearsed first. This adds inputs to it that drop each
// message that crashes its reader, and that remove or reset whatever crashes with no mail at all. It returns why if
// that is not enough.
std::optional<std::string> repair_tick(Simulation& world, JournalEntry& entry,
                                       std::chrono::milliseconds longest = longest_dry_run);

}  // namespace myriad
