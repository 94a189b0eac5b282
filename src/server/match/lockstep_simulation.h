// The server's own copy of a match. It validates and orders commands into rounds, whatever its clients are sent.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "server/match/seat_standing.h"
#include "store/replay/recorder.h"

namespace myriad {

class LockstepSimulation {
 public:
  static constexpr size_t most_round_bytes = size_t{64} * 1024;
  static constexpr size_t most_replay_bytes = size_t{64} << 20U;

  LockstepSimulation(std::unique_ptr<Simulation> world, std::string title, std::vector<Player> people);
  // Goes on with a match that has this replay so far.
  LockstepSimulation(std::unique_ptr<Simulation> world, protocol::ScriptControl control, protocol::Recording replay);

  const Simulation& world() const { return *world_; }
  Simulation& world() { return *world_; }
  uint64_t hash() const { return hash_; }
  const Recorder& recorder() const { return recorder_; }

  // The command as it will be relayed, or why the game refuses it.
  Result<BitWriter> check(Player seat, const Value& command) const;
  // For the next round. False if that is full.
  bool add(const BitWriter& encoded);
  // From the next round on, the script plays every seat but these.
  void set_people(std::vector<Player> people);

  // Returns the round's frame.
  std::string step(const std::function<void()>& before_commit = {});
  // Plays a round that `step` once returned. False if it does not lead to the same world.
  bool replay(const std::string& frame);
  std::vector<SeatStanding> standings(size_t seats) const;
  protocol::Keyframe checkpoint() const;
  const std::string& snapshot();
  // Ends the replay with a keyframe.
  const protocol::Recording& finish();
  // For a world that cannot safely be destroyed. Its memory is lost.
  void leak_world() { std::ignore = world_.release(); }

 private:
  std::unique_ptr<Simulation> world_;
  protocol::ScriptControl control_;
  Recorder recorder_;
  uint64_t hash_;
  protocol::LockstepRound next_;
  std::string snapshot_;  // Of this tick, if anyone has asked.
};

}  // namespace myriad
