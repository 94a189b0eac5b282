// Computer players. They act only through commands, whether in the server's process or in a bot.
// See docs/authors/ai.md.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "myriad/fixed/random.h"
#include "myriad/sim/survey.h"

namespace myriad {

// No account is ever given this number, so a game may use it for a computer player that builds its world.
inline constexpr Player world_builder = last_player;

// What `Game::script` receives: one computer player, between two ticks.
class Script {
 public:
  Script(const Survey& survey, Player player, std::span<const Value> notices = {})
      : survey_(survey), player_(player), notices_(notices) {}

  // The world, read-only.
  const Survey& survey() const { return survey_; }
  // Whom it is playing.
  Player player() const { return player_; }
  // The last tick that ran.
  Tick tick() const { return survey_.world().tick(); }
  // Random numbers for this player on this tick. Each `purpose` gives a separate sequence.
  Random random(uint64_t purpose) const { return Random(survey_.world().charter().seed, tick(), player_, purpose); }
  // The latest notice or briefing of this type that a bot was sent, or null. In the server, read the services instead.
  template <class Notice>
  const Notice* notice() const {
    for (const Value& kept : notices_) {
      if (const auto* found = kept.as<Notice>()) return found;
    }
    return nullptr;
  }

  // Gives a command, which is checked as a person's is.
  template <class Command>
  void issue(Command command) {
    issue(Value::of(std::move(command)));
  }
  // One whose type was never registered is dropped, which is an incident.
  void issue(Value command);

  // Runs the game's script, and returns the commands that it gave.
  std::vector<Value> run();
  // The commands given so far.
  std::vector<Value> take_commands() { return std::exchange(commands_, {}); }

 private:
  const Survey& survey_;
  Player player_;
  std::span<const Value> notices_;
  std::vector<Value> commands_;
};

}  // namespace myriad
