// Unit tests of a game, under any test framework. See docs/authors/rules.md#testing.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "myriad/game.h"

namespace myriad {

// A world for one test to fill, step and question. Misuse, a rejected command and a rule's incident all throw, which
// fails the test.
class TestWorld {
 public:
  struct Options {
    std::string scenario = {};  // The game's first by default.
    uint64_t seed = 1;
    std::string balance = {};  // TOML, instead of the game's own.
    bool empty = true;         // Keeps the scenario's terrain and settings, and none of its entities or players.
  };

  explicit TestWorld(const Game& game);
  TestWorld(const Game& game, const Options& options);
  TestWorld(TestWorld&& other) noexcept;
  TestWorld& operator=(TestWorld&& other) noexcept;
  ~TestWorld();

  // Adds an entity at once. Its first update is on the next step.
  template <class State>
  Id spawn(const State& state, Point at, Player owner = 0) {
    return add(Value::of(state), at, owner);
  }
  // Logs a new player in, and steps until whatever they start with has appeared.
  Player join();
  // Sends a message with no sender, which arrives on the next step.
  template <class Message>
  void send(Id to, Message message) {
    post(to, Value::of(std::move(message)));
  }
  // Checks a player's command. What it posts arrives on the next step.
  template <class Command>
  void command(Player player, Command order) {
    submit(player, Value::of(std::move(order)));
  }
  // Why a command would be rejected, or an empty string. It is not carried out.
  template <class Command>
  std::string refusal(Player player, Command order) const {
    return refusal_of(player, Value::of(std::move(order)));
  }
  // Runs ticks, with the game's scripted players.
  void step(Tick ticks = 1);

  // The whole world, as it stands until the next change.
  Survey survey() const;
  // Whether the entity exists.
  bool alive(Id id) const { return survey().find(id).head != nullptr; }
  // A copy of an entity, which outlasts a step. It throws if there is none of this kind.
  template <class State>
  Entity<State> get(Id id) const {
    return static_cast<const Entity<State>&>(require(survey().find<State>(id), type_of<State>()));
  }
  // The same for a player's avatar.
  template <class State>
  Entity<State> avatar(Player player) const {
    return static_cast<const Entity<State>&>(require(avatar_of<State>(survey(), player), type_of<State>()));
  }
  // Copies of every entity of a kind.
  template <class State>
  std::vector<Entity<State>> all() const {
    std::vector<Entity<State>> entities;
    for (const Region* region : survey().regions()) {
      Survey::each_in(*region, [&](Found found) {
        if (const Entity<State>* entity = found.as<State>()) entities.push_back(*entity);
      });
    }
    return entities;
  }

 private:
  struct Data;

  Id add(Value state, Point at, Player owner);
  void post(Id to, Value body);
  void submit(Player player, const Value& order);
  std::string refusal_of(Player player, const Value& order) const;
  const Head& require(const Head* found, const Type& kind) const;

  std::unique_ptr<Data> data_;
};

}  // namespace myriad
