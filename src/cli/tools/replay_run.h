// Plays a recording to one tick: in this build, or in a kept one that has its rules.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/sandbox.h"
#include "cli/world_flags.h"
#include "protocol/lobby/recording.h"

namespace myriad::cli {

struct ReplayRun {
  Tick tick = 0;
  bool verify = false;
  bool save = false;
};

struct ReplayOutcome {
  Tick tick = 0;
  uint64_t hash = 0;
  uint64_t units = 0;
  bool as_recorded = false;
  std::string warning;
  std::string save;
};

// Null if none of them has these rules.
const Game* game_with_rules(const Games& games, uint64_t rules);
// From `data` if it is given. Otherwise from the data folder that the file lies in, or from a default one.
std::optional<Executable> kept_build_for(const std::filesystem::path& file, uint64_t rules, const std::string& data);

// These throw a Refusal.
ReplayOutcome play_recording(protocol::Recording recording, const ReplayRun& run, const Games& games);
ReplayOutcome play_recording_in(const Executable& build, const protocol::Recording& recording, const ReplayRun& run);
// The kept build's side of that.
std::string answer_for_recording(std::string_view body, const Games& games);

}  // namespace myriad::cli
