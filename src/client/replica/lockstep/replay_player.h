// Plays a recording. Its whole state is a world and who controls it, so nothing of one pass survives into the next.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/lobby/recording.h"

namespace myriad {

class ReplayPlayer {
 public:
  // It stands at the first tick.
  static Result<std::unique_ptr<ReplayPlayer>> open(std::span<const Game* const> games, protocol::Recording recording);

  const protocol::Recording& recording() const { return recording_; }
  const Simulation& world() const { return *world_; }
  // Under other rules the rounds mean nothing, and the world is the last keyframe before the position.
  bool has_same_rules() const { return same_rules_; }
  Tick position() const { return position_; }
  // How many times the world has been replaced by a keyframe.
  uint64_t loads() const { return loads_; }
  // The first thing that was not as recorded, or empty.
  const std::string& fault() const { return fault_; }
  // For people: that it was made under other rules, or the fault. Otherwise empty.
  std::string warning() const;

  // False at the end.
  bool step();
  // To the nearest tick that it has.
  void seek(Tick tick);
  // Plays it from start to end, and loads every keyframe too. False at the first fault.
  bool verify();

 private:
  ReplayPlayer(std::span<const Game* const> games, protocol::Recording recording)
      : games_(games.begin(), games.end()), recording_(std::move(recording)) {}

  std::unique_ptr<Simulation> world_of(const protocol::Keyframe& keyframe);
  void load(const protocol::Keyframe& keyframe);
  void record_fault(const std::string& fault);

  std::vector<const Game*> games_;
  protocol::Recording recording_;
  std::unique_ptr<Simulation> world_;
  protocol::ScriptControl control_;
  bool same_rules_ = false;
  Tick position_ = 0;
  uint64_t loads_ = 0;
  std::string fault_;
};

}  // namespace myriad
