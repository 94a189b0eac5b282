// Computer players. They act only through commands, whether in the server's process or in a bot.
// See docs/authors/ai.md.
#pragma once

#include <vector>

#include "myriad/fixed/random.h"
#include "myriad/sim/survey.h"

namespace myriad {

// No account is ever given this number, so a game may use it for a computer player that builds its world.
inline constexpr Player world_builder = last_player;

// What `Game::script` receives: one computer player, between two ticks.
class Script {
 public:
  Script(const Survey& survey, Player player) : survey_(survey), player_(player) {}

  // The world, read-only.
  const Survey& survey() const { return survey_; }
  // Whom it is playing.
  Player player() const { return player_; }
  // The last tick that ran.
  Tick tick() const { return survey_.world().tick(); }
  // Random numbers for this player on this tick. Each `purpose` gives a separate sequence.
  Random random(uint64_t purpose) const { return Random(survey_.world().charter().seed, tick(), player_, purpose); }

  // Gives a command, which is checked as a person's is.
  template <class Command>
  void issue(Command command) {
    issue(Value::of(std::move(command)));
  }
  // One whose type was never registered is dropped, which is an incident.
  void issue(Value command);

  // Runs the game's script, and returns the commands that it gave.
  std::vector<Value> run();

 private:
  const Survey& survey_;
  Player player_;
  std::vector<Value> commands_;
};

}  // namespace myriad
