// Brings a match's simulation back from the journal.
#pragma once

#include <memory>

#include "server/match/lockstep_simulation.h"
#include "store/match/match_journal.h"

namespace myriad {

struct RecoveredMatch {
  std::unique_ptr<LockstepSimulation> simulation;
  bool replayed = false;  // If not, it is at its checkpoint, with a new replay, and its journal must begin again.
};

// Plays the rounds after the checkpoint, and queues the commands after those. Other rules than the journal's would play
// them differently, so they go on from the checkpoint.
Result<RecoveredMatch> recover_match(const Game& game, const JournaledMatch& journaled);

}  // namespace myriad
