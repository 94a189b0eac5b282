#include "store/replay/recorder.h"

#include <algorithm>

#include "protocol/session/messages.h"
#include "sim/save/save.h"

namespace myriad {

Recorder::Recorder(std::string title, const Survey& start, const protocol::ScriptControl& control, size_t most_bytes)
    : most_bytes_(most_bytes) {
  const Tick tick = start.world().tick();
  const uint64_t hash = start.hash();
  recording_.header = {protocol::rules_hash(start.world().game()), std::move(title), tick, tick, hash};
  recording_.keyframes.push_back({tick, hash, control, 0, save_world(start)});
  bytes_ = protocol::most_recording_header_bytes + recording_.keyframes.front().rest.size();
  full_ = bytes_ > most_bytes_;
}

Recorder::Recorder(protocol::Recording so_far, Tick tick, size_t most_bytes)
    : recording_(std::move(so_far)), most_bytes_(most_bytes), bytes_(protocol::most_recording_header_bytes) {
  for (const protocol::Keyframe& keyframe : recording_.keyframes) bytes_ += sizeof(keyframe) + keyframe.rest.size();
  for (const std::string& round : recording_.rounds) bytes_ += sizeof(std::string) + round.size();
  full_ = recording_.header.last_tick != tick;
}

void Recorder::add(std::string frame, const Survey& survey, const protocol::ScriptControl& control, uint64_t hash) {
  bytes_ += sizeof(std::string) + frame.size();
  full_ |= bytes_ > most_bytes_;
  if (full_) return;
  recording_.rounds.push_back(std::move(frame));
  recording_.header.last_hash = hash;
  const Tick interval = protocol::seconds_between_keyframes * static_cast<Tick>(survey.world().game().ticks_per_second);
  if (++recording_.header.last_tick - recording_.keyframes.back().tick == interval) add_keyframe(survey, control);
}

void Recorder::finish(const Survey& survey, const protocol::ScriptControl& control) {
  if (!full_ && recording_.header.last_tick != recording_.keyframes.back().tick) add_keyframe(survey, control);
}

void Recorder::add_keyframe(const Survey& survey, const protocol::ScriptControl& control) {
  if (!room_for_keyframes_) return;
  const std::string save = save_world(survey);
  const auto shared =
      static_cast<size_t>(std::ranges::mismatch(save, recording_.keyframes.front().rest).in1 - save.begin());
  const size_t size = sizeof(protocol::Keyframe) + save.size() - shared;
  room_for_keyframes_ = bytes_ + size <= most_bytes_ / 4 * 3;
  if (!room_for_keyframes_) return;
  bytes_ += size;
  recording_.keyframes.push_back(
      {recording_.header.last_tick, recording_.header.last_hash, control, shared, save.substr(shared)});
}

}  // namespace myriad
