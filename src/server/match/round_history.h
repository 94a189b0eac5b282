// A match's latest rounds, and checkpoints to start them from, as far back as a spectator's delay needs.
#pragma once

#include <deque>
#include <string>

#include "protocol/lobby/recording.h"

namespace myriad {

class RoundHistory {
 public:
  RoundHistory(protocol::Keyframe start, Tick ticks_kept) : ticks_kept_(ticks_kept) {
    add_checkpoint(std::move(start));
  }

  void add_round(std::string frame) { rounds_.push_back(std::move(frame)); }
  // Of the tick that the last round led to.
  void add_checkpoint(protocol::Keyframe checkpoint);

  Tick last_tick() const { return checkpoints_.front().tick + rounds_.size(); }
  const protocol::Keyframe& last_checkpoint() const { return checkpoints_.back(); }
  // The latest at or before the tick, or null.
  const protocol::Keyframe* checkpoint_for(Tick tick) const;
  const std::string& round_after(Tick tick) const { return rounds_.at(tick - checkpoints_.front().tick); }

 private:
  Tick ticks_kept_;
  std::deque<protocol::Keyframe> checkpoints_;
  std::deque<std::string> rounds_;  // The first leads on from the first checkpoint.
};

}  // namespace myriad
