// The server's own copy of a match. It validates and orders commands, and each client's copy is compared with it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "store/replay/recorder.h"

namespace myriad {

class LockstepSimulation {
 public:
  static constexpr size_t most_round_bytes = size_t{64} * 1024;
  static constexpr size_t most_replay_bytes = size_t{64} << 20U;

  LockstepSimulation(std::unique_ptr<Simulation> world, std::string title, std::vector<Player> people);

  const Simulation& world() const { return *world_; }
  uint64_t hash() const { return hash_; }
  const Recorder& recorder() const { return recorder_; }

  // The command as it will be relayed, or why the game refuses it.
  Result<BitWriter> check(Player seat, const Value& command) const;
  // For the next round. False if that is full.
  bool add(const BitWriter& encoded);
  // From the next round on, the script plays every seat but these.
  void set_people(std::vector<Player> people);

  // Returns the round's frame.
  std::string step();
  bool is_decided(size_t seats) const;
  const std::string& snapshot();
  protocol::Recording finish();

 private:
  std::unique_ptr<Simulation> world_;
  protocol::ScriptControl control_;
  Recorder recorder_;
  uint64_t hash_;
  protocol::LockstepRound next_;
  std::string snapshot_;  // Of this tick, if anyone has asked.
};

}  // namespace myriad
