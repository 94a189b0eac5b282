// A world for one test. Misuse, a refused command and a rule's incident all throw, which fails the test.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "myriad/detail/avatar.h"

namespace myriad {

class TestWorld {
 public:
  struct Options {
    std::string scenario = {};  // The game's first by default.
    uint64_t seed = 1;
    std::string balance = {};  // TOML, instead of the game's own.
    bool empty = true;         // Keeps the scenario's land and settings, and none of its entities or players.
  };

  explicit TestWorld(const Game& game);
  TestWorld(const Game& game, const Options& options);

  // It is there at once, and takes its first turn on the next step.
  template <class State>
  Id spawn(const State& state, Point at, Player owner = 0) {
    return add(Value::of(state), at, owner);
  }
  // A newcomer logs in. Steps until whatever they start with has appeared.
  Player join();
  // These two land on the next step.
  template <class Message>
  void send(Id to, Message message) {
    inputs_.push_back({{Id::none, 0, Value::of(std::move(message)), {}, 0}, {to}});
  }
  template <class Command>
  void command(Player player, Command order) {
    submit(player, Value::of(std::move(order)));
  }
  // Why it would be refused, or nothing. It is not carried out.
  template <class Command>
  std::string refusal(Player player, Command order) const {
    return check_command(survey(), player, Value::of(std::move(order))).error();
  }
  void step(Tick ticks = 1);

  Survey survey() const { return Survey(*world_); }
  bool alive(Id id) const { return survey().find(id).head != nullptr; }
  // These are copies, so they outlast a step.
  template <class State>
  Entity<State> get(Id id) const {
    return static_cast<const Entity<State>&>(require(survey().find<State>(id), type_of<State>()));
  }
  template <class State>
  Entity<State> avatar(Player player) const {
    return static_cast<const Entity<State>&>(require(avatar_of<State>(survey(), player), type_of<State>()));
  }
  template <class State>
  std::vector<Entity<State>> all() const {
    std::vector<Entity<State>> entities;
    for (const Region* region : survey().regions()) {
      Survey::each_in(*region, [&](Found found) {
        if (found.kind == detail::number_of<State>) entities.push_back(static_cast<const Entity<State>&>(*found.head));
      });
    }
    return entities;
  }

 private:
  Id add(Value state, Point at, Player owner);
  void submit(Player player, const Value& order);
  const Head& require(const Head* found, const Type& kind) const;

  std::unique_ptr<World> world_;
  std::vector<Input> inputs_;
  Player players_ = 0;
  uint32_t births_ = 0;
};

}  // namespace myriad
