// A game whose entities do only as a test tells them, and notice neither the ground nor one another.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "myriad/game.h"
#include "sim/simulation.h"
#include "support/critters.h"

namespace myriad::testing {

struct Bearing {
  Point stride = {};
  Id target = Id::none;
  uint8_t health = 9;  // At zero it dies.
  bool veiled = false;

  template <class T>
  static void describe_fields(Describe<T>& bearing) {
    bearing.field("stride", &Bearing::stride).offset();
    bearing.field("target", &Bearing::target);
    bearing.field("health", &Bearing::health);
    bearing.field("veiled", &Bearing::veiled);
  }
  static void describe(Describe<Bearing>& bearing) {
    bearing.name("bearing");
    describe_fields(bearing);
  }
};

struct Pawn : Bearing {
  void step(Turn& turn) {
    for (const Mail& mail : turn.inbox()) static_cast<Bearing&>(*this) = *mail.as<Bearing>();
    if (health == 0) return turn.die();
    if (stride == Point{}) return turn.sleep();
    const Point to = turn.self().at + stride;
    if (Bounds{{0, 0}, tile_centre(127, 127)}.contains(to)) turn.move_to(to);
  }
  static bool wakes(View& /*view*/) { return false; }
  Look look(const Nothing& /*settings*/) const {
    static constexpr std::array<std::string_view, 1> names = {"pace"};
    return {.kind = health % 2 == 0 ? "even" : "odd",
            .activity = stride == Point{} ? "rest" : "walk",
            .health = health,
            .target = target,
            .striking = health == 1,
            .veiled = veiled,
            .detail_names = names,
            .details = {stride.x}};
  }
  static void describe(Describe<Pawn>& pawn) {
    pawn.name("pawn");
    describe_fields(pawn);
  }
};

struct Pact {
  Bounded<Player, 2> allies = {};
  uint8_t rank = 0;

  static void describe(Describe<Pact>& pact) {
    pact.name("pact");
    pact.field("allies", &Pact::allies);
    pact.field("rank", &Pact::rank);
  }
};

inline const Game& pawn_game() {
  static const Game pawns = [] {
    Game game;
    game.name = "pawns";
    game.set_settings<Nothing>();
    game.add_kind<Pawn, Nothing>();
    game.add_messages<Bearing>();
    game.set_record<Pact>();
    game.allies = [](const void* record) {
      const auto& allies = static_cast<const Pact*>(record)->allies;
      return std::span(allies.data(), allies.size());
    };
    return game;
  }();
  return pawns;
}

inline Simulation pawn_world() { return {pawn_game(), {1, {}, Value::of(Nothing{})}, Terrain({128, 128})}; }

constexpr Id pawn_id(uint32_t nth) { return derive_id(Id{1}, 0, nth); }

inline Input birth_of(uint32_t nth, Point at, Player owner, Bearing bearing = {}) {
  return {{.body = Value::of(Pawn{bearing}), .at = at, .owner = owner}, {pawn_id(nth)}};
}
inline Input order_to(uint32_t nth, Bearing bearing) { return {{.body = Value::of(bearing)}, {pawn_id(nth)}}; }
inline Input pact_of(Player player, uint8_t rank, Player ally = 0) {
  Pact pact = {.rank = rank};
  if (ally != 0) pact.allies.push_back(ally);
  return {{.body = Value::of(pact)}, {service_id<Pact>(player)}};
}
inline Input building(TileRect area, bool built = true) { return {{.body = Value::of(GroundEdit{area, built})}}; }

// A tick's inputs for a world of 600 pawns. Players 1 and 2 have a few each, and are allies now and then.
inline std::vector<Input> pawn_commotion(uint64_t seed, Tick tick) {
  constexpr uint32_t count = 600;
  Random random(seed, tick);
  const auto any_bearing = [&] {
    const Point stride = {random.between(-80, 80), random.between(-80, 80)};
    return Bearing{random.chance(1, 2) ? stride : Point{},
                   random.chance(1, 2) ? pawn_id(random.below(count)) : Id::none,
                   static_cast<uint8_t>(random.below(12)), random.chance(1, 4)};
  };
  std::vector<Input> inputs;
  for (uint32_t nth = 0; tick == 0 && nth < count; ++nth) {
    const Point at = {random.between(tiles(16), tiles(112)), random.between(tiles(16), tiles(112))};
    inputs.push_back(birth_of(nth, at, nth < 12 ? 1 + nth % 2 : 3 + nth % 97, any_bearing()));
  }
  for (int nth = 0; tick != 0 && nth < 6; ++nth) inputs.push_back(order_to(random.below(count), any_bearing()));
  if (tick % 40 == 10) inputs.push_back(pact_of(1, 0, tick % 80 == 10 ? 2 : 0));
  return inputs;
}

}  // namespace myriad::testing
