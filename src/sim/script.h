// A scenario's scripted players. They act only through commands, whether in the server's process or in a bot.
#pragma once

#include <functional>
#include <vector>

#include "fixed/random.h"
#include "sim/survey.h"

namespace myriad {

class Script {
 public:
  Script(const Survey& survey, Player player) : survey_(survey), player_(player) {}

  const Survey& survey() const { return survey_; }
  Player player() const { return player_; }
  Tick tick() const { return survey_.world().tick(); }
  Random random(uint64_t purpose) const { return Random(survey_.world().charter().seed, tick(), player_, purpose); }

  template <class Command>
  void issue(Command command) {
    commands_.push_back(Value::of(std::move(command)));
  }

  // Runs the game's script, and returns the commands it gave.
  std::vector<Value> run() {
    survey_.world().game().script(*this);
    return std::move(commands_);
  }

 private:
  const Survey& survey_;
  Player player_;
  std::vector<Value> commands_;
};

// The checked commands of the scenario's players, in order of player, leaving out those that someone has taken.
std::vector<Input> scripted_inputs(const Survey& survey, const std::function<bool(Player)>& taken = {});

}  // namespace myriad
