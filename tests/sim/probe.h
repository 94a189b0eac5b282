// A game whose one rule is whatever the test says it is.
#pragma once

#include <functional>
#include <map>

#include "sim/simulation.h"
#include "support/critters.h"

namespace myriad::testing {

struct Probe {
  static inline std::function<void(Turn&)> rule;
  static inline std::function<bool(View&)> wake_check;

  static void step(Turn& turn) { rule(turn); }
  static bool wakes(View& view) { return wake_check(view); }
  static Look look(const Nothing& /*settings*/) { return {}; }
  static void describe(Describe<Probe>& probe) { probe.name("probe"); }
};

inline const Game& probe_game() {
  static const Game probes = [] {
    Game game;
    game.set_settings<Nothing>();
    game.add_kind<Probe, Nothing>();
    game.add_messages<Poke>();
    return game;
  }();
  return probes;
}

constexpr Id probe(size_t nth) { return derive_id(Id::none, 0, static_cast<uint32_t>(nth)); }

// Probe n stands at the nth point and belongs to player 1 + n % 3. The first rules run on tick 2.
inline std::unique_ptr<Simulation> probes_at(const std::vector<Point>& points) {
  auto world = std::make_unique<Simulation>(probe_game(), Charter{1, {}, Value::of(Nothing{})}, Terrain({256, 256}));
  std::vector<Input> births;
  births.reserve(points.size());
  for (size_t nth = 0; nth < points.size(); ++nth) {
    births.push_back(
        {{.body = Value::of(Probe{}), .at = points[nth], .owner = static_cast<Player>(1 + nth % 3)}, {probe(nth)}});
  }
  world->advance(births);
  Probe::wake_check = [](View&) { return false; };
  return world;
}

// Steps once, and returns the witnesses other than their own regions of those entities that have any.
inline std::map<Id, RegionMask> witnesses_of_a_tick(Simulation& world) {
  for (const RegionState* region : world.regions().all()) world.watch(region->key, every_witness & ~own_region);
  world.step({});
  std::map<Id, RegionMask> witnesses;
  for (const RegionState* region : world.stepped_regions()) {
    for (const EntityUpdate& outcome : region->unpredictable)
      witnesses[outcome.entity.head().id] = outcome.witnesses & ~own_region;
  }
  world.commit();
  return witnesses;
}

}  // namespace myriad::testing
