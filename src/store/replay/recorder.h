// Makes a recording of a running world, within a number of bytes. Past three quarters of them it takes no more
// keyframes, and at the limit it stops, so what it has is always a true record up to its last tick.
#pragma once

#include <string>

#include "protocol/lobby/recording.h"

namespace myriad {

class Recorder {
 public:
  Recorder(std::string title, const Survey& start, const protocol::ScriptControl& control, size_t most_bytes);
  // Goes on with one that was interrupted, unless it stops short of the world's tick.
  Recorder(protocol::Recording so_far, Tick tick, size_t most_bytes);

  // Call after each tick, with the frame of the round that led to it and the hash that it gave.
  void add(std::string frame, const Survey& survey, const protocol::ScriptControl& control, uint64_t hash);
  // Ends with a keyframe, if there is room.
  void finish(const Survey& survey, const protocol::ScriptControl& control);

  bool is_full() const { return full_; }
  const protocol::Recording& recording() const { return recording_; }

 private:
  void add_keyframe(const Survey& survey, const protocol::ScriptControl& control);

  protocol::Recording recording_;
  size_t most_bytes_;
  size_t bytes_ = 0;
  bool full_ = false;
  bool room_for_keyframes_ = true;
};

}  // namespace myriad
