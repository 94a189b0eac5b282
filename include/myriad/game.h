// A game as the engine sees it: its constants, and tables of its kinds, messages, services and commands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "myriad/detail/state_check.h"
#include "myriad/schema/result.h"
#include "myriad/sim/look.h"
#include "myriad/sim/match.h"
#include "myriad/sim/sky.h"
#include "myriad/sim/validator.h"
#include "myriad/terrain/map.h"
#include "sim/mail/mail.h"
#include "sim/places/places.h"

namespace myriad {

class Arrival;
class Genesis;
struct Jobs;
class Referee;
class Script;
class ServiceTurn;
class Survey;
class Turn;
class View;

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
  // One tick of its movement alone, for its pilot's client to run ahead with. `control` may be empty.
  void (*glide)(void* state, const Value& control, const Sky&, const void* settings) = nullptr;
  void (*arrived)(Arrival&, void* state) = nullptr;
  const ValueChecks* checks = nullptr;
};

// What a game in three dimensions adds. Its kinds have bodies, it has no terrain, and it is always streamed.
struct SpaceRules {
  std::span<const Celestial> (*celestials)(const void* settings) = nullptr;
  // Every name that a `Look` may give as its kind.
  std::vector<std::string_view> (*shapes)(const void* settings) = nullptr;
  // Which of a player's bodies they are flying, or none.
  Id (*avatar)(const Survey&, Player) = nullptr;
};

// Anything that can be the body of a message.
struct MessageType {
  const Type* type = nullptr;
  std::optional<size_t> kind;  // Set when it asks for a birth.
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

struct WorldOptions {
  std::string scenario;
  std::optional<int64_t> units;
  uint64_t seed = 1;
  std::optional<Map> map;
  Value balance;
  std::optional<MatchTerms> match;
};

// Players 1 to `scripted` belong to the scenario, and its script plays each of them until someone takes it over.
// Only the first `open` can be taken; after that, each newcomer is a new player.
struct Seats {
  Player scripted = 0;
  Player open = 0;

  static void describe(Describe<Seats>& seats) {
    seats.field("scripted", &Seats::scripted).range(0, last_player);
    seats.field("open", &Seats::open).range(0, last_player);
  }
};

namespace detail {
// A state or a service belongs to one game, so its place in that game's table can be looked up by type alone.
template <class T>
inline size_t number_of = 0;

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
}  // namespace detail

inline constexpr Player default_bots = 8;

struct Game {
  std::string_view name;
  uint16_t version = 1;
  uint64_t source_hash = 0;  // Of the code that its rules run, so that a stale client can be told from a current one.
  int32_t ticks_per_second = 10;
  int32_t reach = tiles(7);  // With two of the longest steps, at most 14 tiles.
  int32_t longest_step = steps_per_tile / 2;
  int32_t sight = tiles(9);  // How far a player sees from each entity; at most 24 tiles.
  // Nothing in it is kept from a player, so by default each client is sent whole regions and predicts them.
  bool hides_nothing = false;
  uint32_t far_delay = 2;
  std::optional<SpaceRules> space;

  const Type* settings = nullptr;  // Known to every client.
  const Type* balance = nullptr;   // What the TOML file holds.
  std::string_view default_balance;
  std::vector<std::string_view> scenarios = {"world", "bots"};  // The first is the default.
  // The scenarios that are only for trying and measuring, whose worlds a server does not keep unless it is told where.
  std::vector<std::string_view> workloads = {"bots"};

  // A game with no `create` is played on this land, or on --map, and has its scripted players in the scenario "bots".
  TerrainSpec land = {128, 128};
  void (*populate)(Genesis&) = nullptr;

  // Finds what the balance's description cannot, in an error that starts with the key's path: "units[2].name: ...".
  std::optional<Error> (*check_balance)(const Value& balance) = nullptr;
  // Lays out a new world, or says which option it cannot honour.
  std::optional<Error> (*create)(const WorldOptions&, Genesis&) = nullptr;
  // A running world's settings under another balance. As the body of an input, they replace the old ones.
  Result<Value> (*rebalance)(const Value& settings, const Value& balance) = nullptr;
  // The state of a new entity of the kind that `Look` calls by this name, for an operator to grant. Empty if unknown.
  Value (*make)(const Value& settings, std::string_view kind, Point at) = nullptr;
  // Called on every login, with its ticket. It posts the inputs that give a newcomer a start.
  void (*welcome)(Referee&, std::string_view ticket) = nullptr;
  // Called about once a minute for each player who is connected.
  void (*attend)(Referee&) = nullptr;
  // What a player's services hold that the player is kept told of, as messages. Their number and order never change.
  std::vector<Value> (*briefing)(const Survey&, Player) = nullptr;
  // The others whose entities a player sees through, from the player's record.
  std::span<const Player> (*allies)(const void* record) = nullptr;
  // Gives one scripted player's commands for the coming tick. It keeps no state of its own.
  void (*script)(Script&) = nullptr;
  // Those beyond the scenario's whom the script plays while they are away, in any order. It may read only the records.
  std::vector<Player> (*stewarded)(const Survey&) = nullptr;
  // The part of that work which a server may hand to its clients: see ai/job.h.
  const Jobs* jobs = nullptr;

  // A game that has matches names the scenario for them, the most seats, and the ways to win.
  std::string_view match_scenario;
  Player most_match_seats = 0;
  std::vector<std::string_view> victories;
  std::vector<std::string_view> difficulties;  // How well the script can play a seat. The first is the default.
  // A match is over on the first tick on which no seat is still playing.
  Standing (*standing)(const Survey&, Player) = nullptr;

  std::optional<size_t> record_service;  // Published records are stored as a service that has no rule.
  std::optional<size_t> atlas_service;   // So are the inner maps.
  std::vector<Kind> kinds;
  std::vector<MessageType> bodies = {{&type_of<GroundEdit>(), {}, checks_of<GroundEdit>()},
                                     {&type_of<Removal>(), {}, checks_of<Removal>()}};
  std::vector<Service> services;
  std::vector<CommandType> commands;

  template <class Settings>
  void set_settings() {
    settings = &type_of<Settings>();
    add_messages<Settings>();
  }
  // For a game whose TOML file is its settings, as they stand. They can then be changed while the world runs.
  template <class Settings>
  void set_balance() {
    set_settings<Settings>();
    balance = settings;
    rebalance = [](const Value& /*old*/, const Value& read) -> Result<Value> { return read; };
  }
  // A kind that each player has one of. Each order is both a command and the message that takes it there: its points
  // must be on the map, and it may have a `check` that refuses it. `State` may have `static Point start(ServiceTurn&)`.
  template <class State, class... Orders>
  void add_avatar();
  template <class... States>
  void add_kinds() {
    (add_kind<States>(), ...);
  }
  // `State` has `void step(Turn&)`. Without `bool wakes(View&) const`, only mail and timers end its sleep. Without
  // `Look look() const` or `Look look(const Settings&) const`, it is shown under its described name. It may have
  // `void removed(Turn&) const`, which runs in place of its last step when an operator removes it. In space it starts
  // with a `RigidBody body`, and one that players fly has `void glide(const Value&, const Sky&, const Settings&)`.
  // One that posts follow-ups has `void hear(Turn&, const Mail&)`, and one that holds others or keeps a map has
  // `Stowage stowage(const Settings&) const`.
  // See sim/places/arrival.h for `arrived`, and sim/game/validator.h for `validate`.
  // Naming its `Settings` is optional.
  template <class State, class Settings = void>
  void add_kind() {
    static_assert(std::is_trivially_copyable_v<State> && alignof(State) <= 8,
                  "an entity's state is copied as bytes: use Bounded for its lists, and no strings or smart pointers");
    detail::check_state_type<State>();
    detail::number_of<State> = kinds.size();
    bodies.push_back({.type = &type_of<State>(), .kind = kinds.size(), .checks = checks_of<State>()});
    kinds.push_back({&type_of<State>(), sizeof(Entity<State>), hash_text(type_of<State>().name),
                     [](Turn& turn, void* state) { static_cast<State*>(state)->step(turn); }, detail::wakes<State>,
                     detail::look<State>});
    kinds.back().checks = checks_of<State>();
    if constexpr (requires(State state, Arrival& arrival) { state.arrived(arrival); }) {
      kinds.back().arrived = [](Arrival& arrival, void* state) { static_cast<State*>(state)->arrived(arrival); };
    }
    if constexpr (requires { &State::removed; }) {
      kinds.back().removed = [](Turn& turn, const void* state) { static_cast<const State*>(state)->removed(turn); };
    }
    if constexpr (requires { &State::hear; }) {
      kinds.back().hear = [](Turn& turn, void* state, const Mail& mail) {
        static_cast<State*>(state)->hear(turn, mail);
      };
    }
    if constexpr (requires { &State::stowage; }) {
      kinds.back().stowage = [](const void* state, const void* world_settings) {
        return static_cast<const State*>(state)->stowage(detail::AnySettings{world_settings});
      };
    }
    if constexpr (HasBody<State>) {
      static_assert(offsetof(State, body) == 0, "the body must be the state's first member");
      kinds.back().has_body = true;
    }
    if constexpr (requires { &State::glide; }) {
      kinds.back().glide = [](void* state, const Value& control, const Sky& sky, const void* world_settings) {
        static_cast<State*>(state)->glide(control, sky, detail::AnySettings{world_settings});
      };
    }
  }
  template <class... Messages>
  void add_messages() {
    (detail::check_state_type<Messages>(), ...);
    (register_message(type_of<Messages>(), checks_of<Messages>()), ...);
  }
  void register_message(const Type& type, const ValueChecks* checks);
  // Needed by a game that has a kind with a stowage.
  void add_places();
  // Each player gets one, when its first message comes. `State` has `void step(ServiceTurn&)`.
  template <class State>
  void add_service() {
    detail::check_state_type<State>();
    detail::number_of<State> = services.size();
    services.push_back({&type_of<State>(),
                        [](ServiceTurn& turn, void* state) { static_cast<State*>(state)->step(turn); },
                        checks_of<State>()});
  }
  // What each player publishes: see `ServiceTurn::publish`.
  template <class Record>
  void set_record() {
    record_service = detail::number_of<Record> = services.size();
    services.push_back({&type_of<Record>(), nullptr, checks_of<Record>()});
    add_messages<Record>();
  }
  bool is_record(Id id) const { return is_service(id) && service_of(id) == record_service; }
  // Every partition holds these.
  bool is_shared(Id id) const { return is_service(id) && services[service_of(id)].step == nullptr; }
  // Each has `void check(Referee&) const`.
  template <class... Commands>
  void add_commands() {
    (commands.push_back(
         {&type_of<Commands>(),
          [](Referee& referee, const void* command) { static_cast<const Commands*>(command)->check(referee); }}),
     ...);
  }

  bool is_in_space(const RegionKey& key) const { return space && key.place == Id::none; }
  size_t sides_of(const RegionKey& key) const { return is_in_space(key) ? cells_around : regions_around; }
  RegionKey home_of(size_t kind, const Head& head, Id holder = Id::none) const {
    if (holder != Id::none) return hold_of(holder);
    return kinds[kind].has_body ? cell_of(body_of(head).at) : region_of(head.at);
  }

  // Gives one body another's position and velocity.
  static void put_beside(Head& head, const Head& other);

  // Null if the type was never added.
  const MessageType* find_body(const Type& type) const;
  const CommandType* find_command(const Type& type) const;
  // These stop the program if it was never added. Nothing that a game sends gets that far: see sim/mail/mail_checks.h.
  size_t body_number(const Type& type) const;
  const MessageType& body(const Value& value) const { return bodies[body_number(value.type())]; }
  size_t command_number(const Type& type) const;
  // Every description, as JSON text. Two builds can read each other's bits when theirs are equal.
  std::string description() const;
};

template <class State>
Id service_id(Player player) {
  return service_id(detail::number_of<State>, player);
}

}  // namespace myriad
