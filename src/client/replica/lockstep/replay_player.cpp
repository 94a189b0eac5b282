#include "client/replica/lockstep/replay_player.h"

#include <algorithm>

#include "protocol/session/messages.h"
#include "sim/save/save.h"

namespace myriad {

Result<std::unique_ptr<ReplayPlayer>> ReplayPlayer::open(std::span<const Game* const> games,
                                                         protocol::Recording recording) {
  std::unique_ptr<ReplayPlayer> player(new ReplayPlayer(games, std::move(recording)));
  player->load(player->recording_.keyframes.front());
  if (!player->world_) return Error{player->fault_};
  player->games_ = {&player->world().game()};
  player->same_rules_ = protocol::rules_hash(player->world().game()) == player->recording_.header.rules;
  return player;
}

std::string ReplayPlayer::warning() const {
  if (same_rules_ || !fault_.empty()) return fault_;
  return "it was made under other rules than this build's, so only its " + std::to_string(recording_.keyframes.size()) +
         " keyframes can be shown";
}

void ReplayPlayer::record_fault(const std::string& fault) {
  if (fault_.empty()) fault_ = fault;
}

std::unique_ptr<Simulation> ReplayPlayer::world_of(const protocol::Keyframe& keyframe) {
  auto world = load_world(games_, recording_.save_of(keyframe));
  if (world && (*world)->tick() == keyframe.tick) return std::move(*world);
  record_fault("the keyframe of tick " + std::to_string(keyframe.tick) + ": " +
               (world ? "it is another tick's" : world.error()));
  return nullptr;
}

void ReplayPlayer::load(const protocol::Keyframe& keyframe) {
  position_ = keyframe.tick;
  if (std::unique_ptr<Simulation> world = world_of(keyframe)) {
    world_ = std::move(world);
    control_ = keyframe.control;
    ++loads_;
  }
}

bool ReplayPlayer::step() {
  const protocol::RecordingHeader& header = recording_.header;
  if (position_ == header.last_tick) return false;
  const auto round = static_cast<size_t>(position_++ - header.first_tick);
  const protocol::Keyframe& keyframe = recording_.keyframe_for(position_);
  const bool at_keyframe = keyframe.tick == position_;
  // After a round or a keyframe that could not be read, the world waits for the next keyframe.
  if (same_rules_ && world_->tick() + 1 == position_) {
    const Result<protocol::RoundResult> played = protocol::play_round(recording_.rounds[round], *world_, control_);
    // A desync report has no whole hash at its end.
    const bool at_end = position_ == header.last_tick && !recording_.divergence;
    if (played && played->agrees && (!at_keyframe || played->hash == keyframe.hash) &&
        (!at_end || played->hash == header.last_hash))
      return true;
    record_fault("tick " + std::to_string(position_) +
                 (played ? " does not give the recorded hash" : " is damaged: " + played.error()));
  }
  if (at_keyframe) load(keyframe);
  return true;
}

void ReplayPlayer::seek(Tick tick) {
  tick = std::clamp(tick, recording_.header.first_tick, recording_.header.last_tick);
  const protocol::Keyframe& keyframe = recording_.keyframe_for(tick);
  if (position_ < keyframe.tick || position_ > tick) load(keyframe);
  while (position_ < tick) step();
}

bool ReplayPlayer::verify() {
  for (const protocol::Keyframe& keyframe : recording_.keyframes) {
    const std::unique_ptr<Simulation> world = world_of(keyframe);
    if (world && Survey(*world).hash() != keyframe.hash)
      record_fault("the keyframe of tick " + std::to_string(keyframe.tick) + " does not have the recorded hash");
  }
  seek(0);
  while (fault_.empty() && step()) {
  }
  return same_rules_ && fault_.empty();
}

}  // namespace myriad
