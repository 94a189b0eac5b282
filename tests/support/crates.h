// A game of crates that hold one another, keep maps and do whatever the test says.
#pragma once

#include <functional>

#include "sim/game/command_checks.h"
#include "sim/partition/partitioned_world.h"
#include "support/critters.h"

namespace myriad::testing {

struct Numbered {
  uint32_t number = 0;
  uint64_t request = 0;
  uint64_t reply_to = 0;
};

enum class Post : uint8_t { plain, latest, question, answer, decree };

template <Post sort>
struct Card : Numbered {
  static void describe(Describe<Card>& card) {
    card.name(std::array{"plain", "latest", "question", "answer", "decree"}[static_cast<size_t>(sort)]);
    card.field("number", &Card::number);
    if (sort == Post::latest) card.frequent();
    if (sort == Post::question) card.request();
    if (sort == Post::answer) card.reply();
    if (sort == Post::decree) card.sent_by({Sender::service});
  }
};

struct Crate {
  static inline std::function<void(Turn&, Crate&)> rule;
  static inline std::function<void(Turn&, Crate&, const Mail&)> handler;

  uint16_t room = 2;
  uint32_t tally = 0;

  void step(Turn& turn) { rule(turn, *this); }
  void hear(Turn& turn, const Mail& mail) { handler(turn, *this, mail); }
  static bool wakes(View& /*view*/) { return false; }
  Stowage stowage(const Nothing& /*settings*/) const { return {room}; }
  static Look look(const Nothing& /*settings*/) { return {}; }
  static void describe(Describe<Crate>& crate) {
    crate.name("crate");
    crate.field("room", &Crate::room);
    crate.field("tally", &Crate::tally);
  }
};

struct Proclaim {
  static void check(Referee& referee) { referee.post(Id::none, Card<Post::decree>{}); }
  static void describe(Describe<Proclaim>& proclaim) { proclaim.name("proclaim"); }
};

inline const Game& crate_game() {
  static const Game crates = [] {
    Game game;
    game.name = "crates";
    game.set_settings<Nothing>();
    game.add_kind<Crate, Nothing>();
    game.add_places();
    game.add_messages<Card<Post::plain>, Card<Post::latest>, Card<Post::question>, Card<Post::answer>,
                      Card<Post::decree>>();
    game.add_commands<Proclaim>();
    return game;
  }();
  return crates;
}

constexpr Id crate(uint32_t nth) { return derive_id(Id::none, 0, nth); }

// Crate n stands at tile (60 + n, 60), so a row of them crosses a border between partitions. It is tick 1.
inline std::unique_ptr<Simulation> crates(uint32_t count) {
  auto world = std::make_unique<Simulation>(crate_game(), Charter{1, {}, Value::of(Nothing{})}, Terrain({128, 128}));
  std::vector<Input> births;
  births.reserve(count);
  for (uint32_t nth = 0; nth < count; ++nth) {
    births.push_back({{.body = Value::of(Crate{}), .at = tile_centre(60 + static_cast<int32_t>(nth), 60), .owner = 1},
                      {crate(nth)}});
  }
  world->advance(births);
  Crate::rule = [](Turn&, Crate&) {};
  return world;
}

inline Passage crate_into(uint32_t what, uint32_t holder) {
  return Passage::into(crate(what), Id::none, crate(holder));
}

inline Input transfer_of(std::vector<Passage> passages) {
  return {{.body = Value::of(Transfer{std::move(passages), 1})}};
}

}  // namespace myriad::testing
