// A game as a whole: its constants, its types, and the functions that create its worlds, admit its players and play its
// bots. See docs/authors/rules.md#the-game.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "myriad/detail/avatar.h"
#include "myriad/detail/game_tables.h"
#include "myriad/service.h"
#include "myriad/sim/genesis.h"
#include "myriad/sim/match.h"
#include "myriad/sim/referee.h"
#include "myriad/sim/script.h"
#include "myriad/terrain/map.h"

namespace myriad {

struct Jobs;

// What a game in three dimensions adds. Its kinds have bodies, it has no terrain, and it is always streamed.
struct SpaceRules {
  // The stars, planets and moons, from the game's settings.
  std::span<const Celestial> (*celestials)(const void* settings) = nullptr;
  // Every name that a `Look` may give as its kind.
  std::vector<std::string_view> (*shapes)(const void* settings) = nullptr;
  // Which of a player's bodies they are flying, or none.
  Id (*avatar)(const Survey&, Player) = nullptr;
};

// What a new world was asked for, on the command line or in the lobby.
struct WorldOptions {
  std::string scenario;          // One of `Game::scenarios`.
  std::optional<int64_t> units;  // `--units`. The game chooses what it counts.
  uint64_t seed = 1;
  std::optional<Map> map;           // `--map`, or the map that a match's host chose.
  Value balance;                    // The TOML file, as the type `Game::balance`.
  std::optional<MatchTerms> match;  // Set for a match.
};

// How many players the scenario "bots" has by default.
inline constexpr Player default_bots = 8;

// Filled in by `define_game`. Everything has a default.
struct Game : detail::GameTables {
  std::string_view name;
  uint16_t version = 1;      // Raise it for `since` and `convert`: see docs/authors/migrations.md.
  uint64_t source_hash = 0;  // Of the code that its rules run, so that a stale client can be told from a current one.
  int32_t ticks_per_second = 10;
  int32_t reach = tiles(7);  // How far a rule can query. With two of the longest steps, at most 14 tiles.
  int32_t longest_step = steps_per_tile / 2;  // How far an entity can move in one tick.
  int32_t sight = tiles(9);                   // How far a player sees from each entity; at most 24 tiles.
  // Nothing is kept from a player, so by default each client is sent whole regions and predicts them.
  bool hides_nothing = false;
  uint32_t far_delay = 2;           // How many ticks a far message takes; at least 1.
  std::optional<SpaceRules> space;  // Set for a game in three dimensions.

  const Type* balance = nullptr;     // What the TOML file holds.
  std::string_view default_balance;  // That file's text.
  // The ways to set up a new world. The first is the default.
  std::vector<std::string_view> scenarios = {"world", "bots"};
  // The scenarios that are only for trying and measuring, whose worlds a server does not keep unless it is told where.
  std::vector<std::string_view> workloads = {"bots"};

  // A game with no `create` is played on this land, or on --map, and has its scripted players in the scenario "bots".
  TerrainSpec land = {128, 128};
  // Fills such a world.
  void (*populate)(Genesis&) = nullptr;
  // Lays out a new world, in place of `land` and `populate`, or says which option it cannot honour.
  std::optional<Error> (*create)(const WorldOptions&, Genesis&) = nullptr;

  // Finds what the balance's ranges cannot, in an error that starts with the key's path: "units[2].name: ...".
  std::optional<Error> (*check_balance)(const Value& balance) = nullptr;
  // A running world's settings under another balance, or why it cannot change.
  Result<Value> (*rebalance)(const Value& settings, const Value& balance) = nullptr;
  // The state of a new entity of the kind that `Look` calls by this name, for an operator to grant, and for a
  // bot's script to read in place of one that it only sees. Empty if unknown.
  Value (*make)(const Value& settings, std::string_view kind, Point at) = nullptr;

  // Called whenever a player enters the world, unless they take over a scripted seat, with their login's ticket. It
  // posts the messages that give a new player a start. Without a `create`, each scripted player gets a call too.
  void (*welcome)(Referee&, std::string_view ticket) = nullptr;
  // Called about once a minute for each player who is connected.
  void (*attend)(Referee&) = nullptr;
  // Data from a player's services that their client is kept up to date with, as messages. Their number and order never
  // change.
  std::vector<Value> (*briefing)(const Survey&, Player) = nullptr;
  // The other players whose vision a player shares, from the player's record.
  std::span<const Player> (*allies)(const void* record) = nullptr;

  // Issues one computer player's commands for the coming tick. It keeps no state of its own.
  void (*script)(Script&) = nullptr;
  // The players, besides the scenario's, whom the script plays while they are offline. It may read only the records.
  std::vector<Player> (*stewarded)(const Survey&) = nullptr;
  // The part of that work which a server may hand to its clients: see myriad/ai.h.
  const Jobs* jobs = nullptr;

  // A game that has matches names the scenario for them, the most seats, and the ways to win.
  std::string_view match_scenario;
  Player most_match_seats = 0;
  std::vector<std::string_view> victories;
  std::vector<std::string_view> difficulties;  // How well the script can play a seat. The first is the default.
  // A player's result so far. A match is over on the first tick on which no seat is still playing.
  Standing (*standing)(const Survey&, Player) = nullptr;

  // Names the struct that rules read with `settings`. Every client knows it.
  template <class Settings>
  void set_settings() {
    settings = &type_of<Settings>();
    add_messages<Settings>();
  }
  // The same, for a game whose TOML file is its settings as they stand. They can then be changed while the world runs.
  template <class Settings>
  void set_balance() {
    set_settings<Settings>();
    balance = settings;
    rebalance = [](const Value& /*old*/, const Value& read) -> Result<Value> { return read; };
  }
  // Names the struct that each player's services publish for rules to read: see `ServiceTurn::publish`.
  template <class Record>
  void set_record() {
    record_service = detail::number_of<Record> = services.size();
    services.push_back({&type_of<Record>(), nullptr, checks_of<Record>()});
    add_messages<Record>();
  }

  // Registers an entity type. `State` has `describe` and `void step(Turn&)`. It may also have these:
  //   bool wakes(View&) const             whether to stop sleeping; not called inside a container
  //   Look look() const                   what clients draw; it may take the settings
  //   void hear(Turn&, const Mail&)       receives its follow-ups
  //   void removed(Turn&) const           runs in place of its last step when an operator removes it
  //   void arrived(Arrival&)              runs when it is imported or granted
  //   void validate(Validator&) const     checks it against the settings
  //   Stowage stowage(const Settings&) const                   for a container, or one that keeps an inner map
  //   void glide(const Value& control, const Sky&, const Settings&)   its movement alone, for its pilot to predict
  // In space its first member is a `RigidBody body`. The `Settings` parameter has no effect.
  template <class State, class Settings = void>
  void add_kind() {
    detail::number_of<State> = kinds.size();
    bodies.push_back({.type = &type_of<State>(), .kind = kinds.size(), .checks = checks_of<State>()});
    kinds.push_back(detail::kind_of<State>());
  }
  // Several at once.
  template <class... States>
  void add_kinds() {
    (add_kind<States>(), ...);
  }
  // Registers a kind that each player has one of. It spawns at their first login, and again if it has died. Each order
  // is both a command and the message that the avatar receives: its points must be on the map, and it may have a
  // `check` that rejects it. `State` may have `static Point start(ServiceTurn&)`. This sets `welcome` and `attend`, and
  // turns on matches.
  template <class State, class... Orders>
  void add_avatar() {
    static_assert(!HasBody<State>, "in space a game places its players itself: see Game::welcome");
    add_kind<State>();
    add_service<detail::AvatarMaker<State>>();
    add_messages<detail::AvatarMissed, Orders...>();
    (commands.push_back({&type_of<Orders>(), detail::check_order<State, Orders>}), ...);
    welcome = [](Referee& referee, std::string_view /*ticket*/) { detail::miss_avatar<State>(referee); };
    attend = detail::miss_avatar<State>;
    if (most_match_seats != 0) return;
    match_scenario = scenarios.front();
    most_match_seats = default_bots;
  }
  // Registers the structs that are sent as messages, timers or notices.
  template <class... Messages>
  void add_messages() {
    (detail::check_state_type<Messages>(), ...);
    (register_message(type_of<Messages>(), checks_of<Messages>()), ...);
  }
  // Registers what players may ask for. Each has `void check(Referee&) const`.
  template <class... Commands>
  void add_commands() {
    (commands.push_back(
         {&type_of<Commands>(),
          [](Referee& referee, const void* command) { static_cast<const Commands*>(command)->check(referee); }}),
     ...);
  }
  // Registers a service. Each player gets one when its first message arrives. `State` has `void step(ServiceTurn&)`. A
  // game may have 15, and `set_record` and `add_places` each count as one.
  template <class State>
  void add_service() {
    detail::check_state_type<State>();
    detail::number_of<State> = services.size();
    services.push_back({&type_of<State>(),
                        [](ServiceTurn& turn, void* state) { static_cast<State*>(state)->step(turn); },
                        checks_of<State>()});
  }
  // Turns on containers and inner maps. A game that has a kind with a `stowage` must call it.
  void add_places();

  // For the engine: whether a region is a cell of space, and how many are in its neighbourhood.
  bool is_in_space(const RegionKey& key) const { return space && key.place == Id::none; }
  size_t sides_of(const RegionKey& key) const { return is_in_space(key) ? cells_around : regions_around; }
  // Every type's description, as JSON text. Two builds can read each other's bits when theirs are equal.
  std::string description() const;
};

// What `define_game` made.
const Game& own_game();

}  // namespace myriad

// The one function that a game made by `myriad new` defines. The engine fills in its name and its TOML file.
void define_game(myriad::Game& game);
