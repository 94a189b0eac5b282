// Opens a save for a command, which may lose stored values only with leave.
#pragma once

#include <memory>
#include <string>

#include "cli/world_flags.h"

namespace myriad::cli {

inline Flag accept_loss_flag(bool& accepted) {
  return {.name = "--accept-loss",
          .help = "Migrate even if that drops, resets or clamps stored values",
          .value = &accepted};
}

inline Flag replay_anyway_flag(bool& anyway) {
  return {.name = "--replay-anyway",
          .help = "If the build that wrote the journal was not kept, run its ticks under this build's rules",
          .value = &anyway};
}

inline Flag discard_journal_flag(bool& discard) {
  return {.name = "--discard-journal",
          .help = "Lose the ticks that other rules journaled, if they cannot be replayed",
          .value = &discard};
}

// Says on stderr what a migration did. Throws a Refusal.
std::unique_ptr<Simulation> load_saved_world(const std::string& file, const Games& games, bool accept_loss);

}  // namespace myriad::cli
