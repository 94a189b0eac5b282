// A scenario's scripted players. They act only through commands, whether in the server's process or in a bot.
#pragma once

#include <functional>
#include <vector>

#include "myriad/fixed/random.h"
#include "sim/query/region_lookup.h"

namespace myriad {

// No account is ever given this number, so a game may use it for a player who builds its world.
inline constexpr Player world_builder = last_player;

class Script {
 public:
  Script(const Survey& survey, Player player) : survey_(survey), player_(player) {}

  const Survey& survey() const { return survey_; }
  Player player() const { return player_; }
  Tick tick() const { return survey_.world().tick(); }
  Random random(uint64_t purpose) const { return Random(survey_.world().charter().seed, tick(), player_, purpose); }

  template <class Command>
  void issue(Command command) {
    issue(Value::of(std::move(command)));
  }
  // One whose type was never added is dropped, which is an incident.
  void issue(Value command);

  // Runs the game's script, and returns the commands it gave.
  std::vector<Value> run() {
    if (const auto script = survey_.world().game().script) script(*this);
    return std::move(commands_);
  }

 private:
  const Survey& survey_;
  Player player_;
  std::vector<Value> commands_;
};

// Everyone whom the script may play, in ascending order: the scenario's players, then those under a steward.
std::vector<Player> computer_players(const Survey& survey);
// The checked commands of those players, in order of player, leaving out those that someone has taken.
std::vector<Input> scripted_inputs(const Survey& survey, const std::function<bool(Player)>& taken = {});

}  // namespace myriad
