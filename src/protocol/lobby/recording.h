// A stretch of a world: a round for every tick, and keyframes to start from. Its file is a replay, or a desync report.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/lobby/lobby.h"
#include "protocol/lobby/round.h"

namespace myriad::protocol {

// Rises with any change to the file's layout, or to the fields of a record that it holds.
inline constexpr uint32_t recording_format_version = 1;
inline constexpr size_t most_recording_bytes = size_t{1} << 30U;
inline constexpr Tick seconds_between_keyframes = 20;

struct RecordingHeader {
  uint64_t rules = 0;
  std::string title;
  Tick first_tick = 0;
  Tick last_tick = 0;
  uint64_t last_hash = 0;

  // The rest is for a match.
  int64_t ended_at = 0;
  bool listed = false;
  std::vector<Id> accounts;  // Of those who were seated.
  FinalScore score;

  static void describe(Describe<RecordingHeader>& header);
};

struct Keyframe {
  Tick tick = 0;
  uint64_t hash = 0;
  ScriptControl control;
  // Every save opens with the same description of the game, which only the first keyframe keeps.
  size_t shared_bytes = 0;
  std::string rest;
};

void write_keyframe(BitWriter& out, const Keyframe& keyframe);
Keyframe read_keyframe(BitReader& in, size_t most_shared_bytes);

// A client whose world differed on the recording's last tick.
struct Divergence {
  Player seat = 0;
  PlayerName who;
  std::string save;  // Empty if it was too large to send.
};

struct Recording {
  RecordingHeader header;
  std::vector<Keyframe> keyframes;  // In order, and the first is of the first tick.
  std::vector<std::string> rounds;  // The first leads from the first tick to the next.
  std::optional<Divergence> divergence;

  // The latest at or before the tick, or else the first.
  const Keyframe& keyframe_for(Tick tick) const;
  std::string save_of(const Keyframe& keyframe) const;
  // From that keyframe to the tick, which must be among its own.
  Recording leading_to(Tick tick) const;
};

std::string write_recording(const Recording& recording);
Result<Recording> read_recording(std::string_view bytes);

inline constexpr size_t most_recording_header_bytes = size_t{64} * 1024;
// Needs only that much of the file's start, and does not look for damage.
Result<RecordingHeader> read_recording_header(std::string_view bytes);

}  // namespace myriad::protocol
