// The tables that `Game`'s templates fill in, through which the engine calls a game's functions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "myriad/detail/state_check.h"
#include "myriad/detail/value_checks.h"
#include "myriad/rules.h"

namespace myriad {

class Referee;
class ServiceTurn;

struct Kind {
  const Type* type = nullptr;
  uint32_t stride = 0;
  uint64_t name_hash = 0;
  void (*step)(Turn&, void* state) = nullptr;
  bool (*wakes)(View&, const void* state) = nullptr;
  Look (*look)(const void* state, const void* settings) = nullptr;
  void (*removed)(Turn&, const void* state) = nullptr;
  void (*hear)(Turn&, void* state, const Mail& follow_up) = nullptr;
  Stowage (*stowage)(const void* state, const void* settings) = nullptr;
  bool has_body = false;
  // `control` may be empty.
  void (*glide)(void* state, const Value& control, const Sky&, const void* settings) = nullptr;
  void (*arrived)(Arrival&, void* state) = nullptr;
  const ValueChecks* checks = nullptr;
};

// Anything that can be the body of a message.
struct MessageType {
  const Type* type = nullptr;
  std::optional<size_t> kind;  // Set when it asks for a spawn.
  const ValueChecks* checks = nullptr;
};

struct Service {
  const Type* type = nullptr;
  void (*step)(ServiceTurn&, void* state) = nullptr;
  const ValueChecks* checks = nullptr;
};

struct CommandType {
  const Type* type = nullptr;
  void (*check)(Referee&, const void* command) = nullptr;
};

namespace detail {

struct GameTables {
  const Type* settings = nullptr;
  std::optional<size_t> record_service;  // Published records are stored as a service that has no rule.
  std::optional<size_t> atlas_service;   // So are the inner maps.
  std::vector<Kind> kinds;
  std::vector<MessageType> bodies = {{&type_of<GroundEdit>(), {}, checks_of<GroundEdit>()},
                                     {&type_of<Removal>(), {}, checks_of<Removal>()}};
  std::vector<Service> services;
  std::vector<CommandType> commands;

  void register_message(const Type& type, const ValueChecks* checks);

  bool is_record(Id id) const { return is_service(id) && service_of(id) == record_service; }
  // Every partition holds these.
  bool is_shared(Id id) const { return is_service(id) && services[service_of(id)].step == nullptr; }
  RegionKey home_of(size_t kind, const Head& head, Id holder = Id::none) const {
    if (holder != Id::none) return hold_of(holder);
    return kinds[kind].has_body ? cell_of(body_of(head).at) : region_of(head.at);
  }

  // Null if the type was never added.
  const MessageType* find_body(const Type& type) const;
  const CommandType* find_command(const Type& type) const;
  // These stop the program if it was never added. The engine checks what a game sends before it gets that far.
  size_t body_number(const Type& type) const;
  const MessageType& body(const Value& value) const { return bodies[body_number(value.type())]; }
  size_t command_number(const Type& type) const;
};

// Becomes whichever settings the function that it is passed to names.
struct AnySettings {
  const void* data;
  template <class Settings>
  operator const Settings&() const {
    return *static_cast<const Settings*>(data);
  }
};

template <class State>
bool wakes(View& view, const void* state) {
  if constexpr (requires { &State::wakes; }) return static_cast<const State*>(state)->wakes(view);
  return false;
}

template <class State>
Look look(const void* state, const void* settings) {
  if constexpr (!requires { &State::look; }) {
    return {.kind = type_of<State>().name, .radius = steps_per_tile / 3};
  } else if constexpr (requires(State shown) { shown.look(); }) {
    return static_cast<const State*>(state)->look();
  } else {
    return static_cast<const State*>(state)->look(AnySettings{settings});
  }
}

template <class State>
Kind kind_of() {
  static_assert(std::is_trivially_copyable_v<State> && alignof(State) <= 8,
                "an entity's state is copied as bytes: use Bounded for its lists, and no strings or smart pointers");
  check_state_type<State>();
  Kind kind = {.type = &type_of<State>(),
               .stride = sizeof(Entity<State>),
               .name_hash = hash_text(type_of<State>().name),
               .step = [](Turn& turn, void* state) { static_cast<State*>(state)->step(turn); },
               .wakes = wakes<State>,
               .look = look<State>,
               .checks = checks_of<State>()};
  if constexpr (requires(State state, Arrival& arrival) { state.arrived(arrival); }) {
    kind.arrived = [](Arrival& arrival, void* state) { static_cast<State*>(state)->arrived(arrival); };
  }
  if constexpr (requires { &State::removed; }) {
    kind.removed = [](Turn& turn, const void* state) { static_cast<const State*>(state)->removed(turn); };
  }
  if constexpr (requires { &State::hear; }) {
    kind.hear = [](Turn& turn, void* state, const Mail& mail) { static_cast<State*>(state)->hear(turn, mail); };
  }
  if constexpr (requires { &State::stowage; }) {
    kind.stowage = [](const void* state, const void* settings) {
      return static_cast<const State*>(state)->stowage(AnySettings{settings});
    };
  }
  if constexpr (HasBody<State>) {
    static_assert(offsetof(State, body) == 0, "the body must be the state's first member");
    kind.has_body = true;
  }
  if constexpr (requires { &State::glide; }) {
    kind.glide = [](void* state, const Value& control, const Sky& sky, const void* settings) {
      static_cast<State*>(state)->glide(control, sky, AnySettings{settings});
    };
  }
  return kind;
}

}  // namespace detail
}  // namespace myriad
