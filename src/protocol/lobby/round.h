// One tick in lockstep delivery or in a recording: whatever came from outside, and a little of the hash it leads to.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/lobby/commands.h"

namespace myriad::protocol {

// Which of the scenario's players the game's script plays. It is state, kept beside the world.
struct ScriptControl {
  bool scripts = true;         // Off where the script's commands are among the inputs already.
  std::vector<Player> people;  // Left alone by the script.

  bool operator==(const ScriptControl&) const = default;
  static void describe(Describe<ScriptControl>& control);
};

struct LockstepRound {
  std::optional<ScriptControl> control;  // When it changes.
  BitWriter commands;
  std::vector<Input> inputs;  // As a journal has them.

  void add(const BitWriter& command) {
    commands.flag(true);
    commands.append(command);
  }
};

// `hash` is the world's after the round.
std::string round_frame(const Game& game, const LockstepRound& round, uint64_t hash);

struct RoundResult {
  uint64_t hash = 0;
  bool agrees = false;
};

// Advances the world by one tick, unless the read fails. Call after the frame's kind. Every command is checked against
// its player, as if it had just been given.
RoundResult play_round(BitReader& in, Simulation& world, ScriptControl& control,
                       const std::function<void()>& before_commit = {});
// The same, from a whole frame.
Result<RoundResult> play_round(std::string_view frame, Simulation& world, ScriptControl& control,
                               const std::function<void()>& before_commit = {});

// The whole of a match at one tick.
std::string snapshot_frame(const Simulation& world, const ScriptControl& control);
std::string snapshot_frame(std::string_view save, const ScriptControl& control);
// After the frame's kind. Null if the read fails.
std::unique_ptr<Simulation> read_snapshot(BitReader& in, std::span<const Game* const> games, ScriptControl& control);

}  // namespace myriad::protocol
