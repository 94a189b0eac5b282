#include "server/match/lockstep_simulation.h"

#include <utility>

#include "sim/game/command_checks.h"
#include "sim/save/save.h"

namespace myriad {

LockstepSimulation::LockstepSimulation(std::unique_ptr<Simulation> world, std::string title, std::vector<Player> people)
    : world_(std::move(world)),
      control_{.people = std::move(people)},
      recorder_(std::move(title), Survey(*world_), control_, most_replay_bytes),
      hash_(recorder_.recording().header.last_hash) {}

LockstepSimulation::LockstepSimulation(std::unique_ptr<Simulation> world, protocol::ScriptControl control,
                                       protocol::Recording replay)
    : world_(std::move(world)),
      control_(std::move(control)),
      recorder_(std::move(replay), world_->tick(), most_replay_bytes),
      hash_(Survey(*world_).hash()) {}

Result<BitWriter> LockstepSimulation::check(Player seat, const Value& command) const {
  const Survey survey(*world_);
  if (const auto inputs = check_command(survey, seat, command); !inputs) return Error{inputs.error()};
  BitWriter encoded;
  protocol::write_command(encoded, survey, {seat, command});
  return encoded;
}

bool LockstepSimulation::add(const BitWriter& encoded) {
  if (next_.commands.size_bits() + encoded.size_bits() > 8 * most_round_bytes) return false;
  next_.add(encoded);
  return true;
}

void LockstepSimulation::set_people(std::vector<Player> people) {
  next_.control = {.people = std::move(people)};
  if (next_.control == control_) next_.control.reset();
}

std::string LockstepSimulation::step(const std::function<void()>& before_commit) {
  const protocol::LockstepRound round = std::exchange(next_, {});
  // Played from its bits, so that the server takes the very path that its clients do.
  const auto played =
      protocol::play_round(protocol::round_frame(world_->game(), round, 0), *world_, control_, before_commit);
  hash_ = played ? played->hash : hash_;
  std::string frame = protocol::round_frame(world_->game(), round, hash_);
  recorder_.add(frame, Survey(*world_), control_, hash_);
  snapshot_.clear();
  return frame;
}

bool LockstepSimulation::replay(const std::string& frame) {
  const auto played = protocol::play_round(frame, *world_, control_);
  if (!played || !played->agrees) return false;
  hash_ = played->hash;
  recorder_.add(frame, Survey(*world_), control_, hash_);
  snapshot_.clear();
  return true;
}

std::vector<SeatStanding> LockstepSimulation::standings(size_t seats) const {
  const auto standing = world_->game().standing;
  const Survey survey(*world_);
  std::vector<SeatStanding> standings;
  for (Player seat = 1; seat <= seats; ++seat) {
    standings.push_back({standing == nullptr || standing(survey, seat).fate == Standing::Fate::playing,
                         survey.sharing_sight_with(seat)});
  }
  return standings;
}

protocol::Keyframe LockstepSimulation::checkpoint() const {
  return {world_->tick(), hash_, control_, 0, save_world(Survey(*world_))};
}

const std::string& LockstepSimulation::snapshot() {
  if (snapshot_.empty()) snapshot_ = protocol::snapshot_frame(*world_, control_);
  return snapshot_;
}

const protocol::Recording& LockstepSimulation::finish() {
  recorder_.finish(Survey(*world_), control_);
  return recorder_.recording();
}

}  // namespace myriad
