// Creating a world: `Game::populate` and `Game::create` receive a `Genesis`.
#pragma once

#include <utility>

#include "myriad/fixed/random.h"
#include "myriad/sim/body.h"
#include "myriad/sim/world.h"

namespace myriad {

// The centre of a walkable tile, within the radius if it can find one there. Failing all, `near` itself.
Point open_spot(const Terrain& terrain, Random& random, Point near, int32_t radius);

// Using a type that the game never registered makes the creation fail.
class Genesis {
 public:
  // Sets the world's map, settings and seats. A `create` calls it once, before anything else; `populate` does not.
  template <class Settings>
  void begin(const Terrain& terrain, Settings settings, Seats seats) {
    begin_world(terrain, Value::of(std::move(settings)), seats);
  }
  // The new world's map.
  const Terrain& terrain() const { return world().terrain(); }
  // Its settings.
  template <class Settings>
  const Settings& settings() const {
    return *static_cast<const Settings*>(world().charter().settings.data());
  }
  // One random sequence, from the world's seed, for the whole layout.
  Random& random() { return random_; }
  // A random walkable point anywhere on the map.
  Point open_spot();

  // Adds an entity, and returns its id. One that starts asleep has its `wakes` called on the first tick.
  template <class State>
  Id spawn(const State& state, Point at, Player owner, bool asleep = false) {
    Entity<State> entity = {{Id::none, at, owner, asleep}, state};
    return add(type_of<State>(), entity, Id::none);
  }
  // In space, it is wherever its body says.
  template <HasBody State>
  Id spawn(const State& state, Player owner) {
    return spawn(state, {}, owner);
  }
  // Adds an entity inside one that has been spawned, which must have room for it.
  template <class State>
  Id stow(const State& state, Id holder, Player owner) {
    Entity<State> entity = {{Id::none, held_at, owner}, state};
    return add(type_of<State>(), entity, holder);
  }
  // Sends a message that arrives on the first tick.
  template <class Message>
  void post(Id to, Message message) {
    add_message(to, Value::of(std::move(message)));
  }

 protected:
  explicit Genesis(uint64_t seed) : random_(seed) {}
  ~Genesis() = default;

  virtual void begin_world(const Terrain& terrain, Value settings, Seats seats) = 0;
  virtual const World& world() const = 0;
  virtual Id add(const Type& kind, Head& entity, Id holder) = 0;
  virtual void add_message(Id to, Value body) = 0;

 private:
  Random random_;
};

}  // namespace myriad
