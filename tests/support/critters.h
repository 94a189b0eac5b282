// A game that exists to lean on every part of the engine: each query, each sort of message, births, sleep and secrets.
#pragma once

#include <memory>

#include "myriad/game.h"
#include "sim/game/world_creation.h"

namespace myriad::testing {

struct Nothing {
  static void describe(Describe<Nothing>& nothing) { nothing.name("nothing"); }
};

struct Poke {
  uint8_t force = 0;
  static void describe(Describe<Poke>& poke) {
    poke.name("poke");
    poke.field("force", &Poke::force);
  }
};

struct Whisper : Poke {
  static void describe(Describe<Whisper>& whisper) {
    whisper.name("whisper");
    whisper.secret();
    whisper.field("force", &Poke::force);
  }
};

struct Stone {
  uint16_t pokes = 0;

  void step(Turn& turn) {
    pokes = static_cast<uint16_t>(pokes + turn.inbox().size());
    turn.sleep();
  }
  static bool wakes(View& /*view*/) { return false; }
  static Look look(const Nothing& /*settings*/) { return {.kind = "stone"}; }
  static void describe(Describe<Stone>& stone) {
    stone.name("stone");
    stone.field("pokes", &Stone::pokes);
  }
};

struct Echo {
  uint32_t heard = 0;

  void step(ServiceTurn& turn) {
    for (const Mail& mail : turn.inbox()) {
      heard = static_cast<uint32_t>(hash_of(heard, mail.sender));
      if (heard % 3 == 0) turn.send_far({mail.sender, mail.sender}, Poke{static_cast<uint8_t>(heard)});
      if (heard % 3 == 1) turn.send_far({mail.sender}, Whisper{{static_cast<uint8_t>(heard)}});
      if (heard % 16 == 2)
        turn.spawn(Stone{},
                   {static_cast<int32_t>(heard % tiles(128)), static_cast<int32_t>((heard >> 16U) % tiles(128))},
                   turn.player());
    }
  }
  static void describe(Describe<Echo>& echo) {
    echo.name("echo");
    echo.field("heard", &Echo::heard);
  }
};

// Everything that it learns is folded into its mood, so that any wrong answer shows.
struct Critter {
  uint32_t mood = 0;
  Id friend_of = Id::none;
  Point drift;
  Secret<uint16_t> hoard;

  void feel(uint64_t value) { mood = static_cast<uint32_t>(hash_of(mood, value)); }
  template <class State>
  void feel(const Entity<State>* other) {
    feel(other == nullptr ? 0 : hash_of(other->id, other->at.x));
  }

  void look_around(Turn& turn, uint32_t choice) {
    const auto anything = [](const auto&) { return true; };
    if (choice == 0) {
      const auto* other = turn.nearest<Critter>(around(tiles(7)).of_strangers(), anything);
      feel(other);
      if (other != nullptr) friend_of = other->id;
    } else if (choice == 1) {
      const auto* other = turn.find<Critter>(friend_of);
      feel(other);
      if (other != nullptr) turn.send(*other, Poke{static_cast<uint8_t>(mood)});
    } else if (choice == 2) {
      feel(turn.sum<Critter>(around(tiles(2)), [](const auto& other) { return uint64_t{other.state.mood % 4}; }));
    } else if (choice == 3) {
      feel(static_cast<uint64_t>(turn.count<Critter>(in_box({-tiles(4), -tiles(1)}, {tiles(2), tiles(5)}), anything)));
    } else if (choice == 4) {
      feel(turn.any<Stone>(around(tiles(6)), anything) ? 1U : 0U);
    } else if (const auto* stone = turn.best<Stone>(
                   around(tiles(7)), [](const auto& other) { return std::optional<int64_t>(other.state.pokes); })) {
      turn.send(*stone, Poke{});
    }
  }

  void step(Turn& turn) {
    for (const Mail& mail : turn.inbox()) feel(hash_of(mail.sender, mail.body->hash()));
    Random random = turn.random(mood);
    look_around(turn, random.below(6));
    const Point at = turn.self().at;
    if (random.chance(1, 10)) drift = {static_cast<int32_t>(mood % 201) - 100, random.between(-100, 100)};
    turn.move_to(turn.ground().slide(at, drift, 0));
    const uint32_t whim = random.below(200);
    if (whim < 4) turn.send_far(service_id<Echo>(turn.self().owner), Poke{});
    if (whim == 4) turn.send_far(friend_of, Poke{1});
    if (whim == 5) turn.remind(random.below(30), Poke{2});
    if (whim == 6) feel(turn.reveal(hoard));
    if (whim == 7) hoard = static_cast<uint16_t>(mood);
    if (whim == 8 || whim == 9)
      turn.spawn(Critter{mood, turn.self().id, {}, uint16_t{7}}, at + drift * 12, turn.self().owner);
    if (whim == 9 || whim == 10) turn.die();
    if (whim == 11) turn.set_built({std::max(tile_of(at.x), 0), std::max(tile_of(at.y), 0), 3, 2}, mood % 2 == 0);
    if (whim > 185) turn.sleep();
  }

  // The second test turns true when something is taken away, which is the hard case for a partial view.
  bool wakes(View& view) const {
    return view.any<Critter>(around(tiles(3)).of_strangers(), [](const auto& other) { return other.moved; }) ||
           (mood % 4 == 0 && view.find<Critter>(friend_of) == nullptr);
  }
  static Look look(const Nothing& /*settings*/) { return {.kind = "critter"}; }
  static void describe(Describe<Critter>& critter) {
    critter.name("critter");
    critter.field("mood", &Critter::mood);
    critter.field("friend_of", &Critter::friend_of);
    critter.field("drift", &Critter::drift).offset();
    critter.field("hoard", &Critter::hoard);
  }
};

inline const Game& critter_game() {
  static const Game critters = [] {
    Game game;
    game.name = "critters";
    game.scenarios = {"meadow"};
    game.set_settings<Nothing>();
    game.add_kind<Stone, Nothing>();
    game.add_kind<Critter, Nothing>();
    game.add_service<Echo>();
    game.add_messages<Poke>();
    game.add_messages<Whisper>();
    game.create = [](const WorldOptions& options, Genesis& genesis) -> std::optional<Error> {
      genesis.begin(Terrain({128, 128, options.seed % 2 == 0, options.seed}), Nothing{}, {});
      Random random(options.seed);
      for (int64_t nth = 0; nth < options.units.value_or(0); ++nth) {
        const Point at = {random.between(0, tiles(128) - 1), random.between(0, tiles(128) - 1)};
        nth % 8 == 0 ? genesis.spawn(Stone{}, at, 0) : genesis.spawn(Critter{}, at, 1 + random.below(3));
      }
      return std::nullopt;
    };
    return game;
  }();
  return critters;
}

inline std::unique_ptr<Simulation> critters(uint64_t seed, int64_t count) {
  return std::move(*create_world(critter_game(), {.units = count, .seed = seed}));
}

}  // namespace myriad::testing
