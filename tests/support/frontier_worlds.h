// Frontier worlds for tests, on a balance of their own so that tuning the game's moves no pinned hash.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontier/frontier.h"
#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/units/unit.h"
#include "schema/inspect.h"
#include "sim/game/command_checks.h"
#include "sim/game/world_creation.h"

namespace myriad::testing {

enum UnitTypes : uint8_t { worker, soldier, archer, cart, giant };

inline frontier::Balance test_balance(bool with_large_units = false) {
  frontier::Balance balance = {.units = {{"worker", 60, 2400, 1, 320, 4, 250, 10, 0, 1},
                                         {"soldier", 160, 2400, 1, 380, 10, 300, 10, 6000, 5},
                                         {"archer", 90, 2600, 1, 340, 8, 4500, 15, 6500, 4}}};
  balance.units[worker].role = frontier::Role::worker;
  balance.units[archer].shot_speed = 14'000;
  balance.realm.units.assign(4, "worker");
  balance.realm.units.resize(24, "soldier");
  if (with_large_units) {
    balance.units.push_back({"cart", 300, 1800, 2, 800, 0, 250, 10, 0, 1});
    balance.units.push_back({"giant", 900, 2000, 3, 1300, 40, 500, 20, 6000, 1});
  }
  return balance;
}

inline std::unique_ptr<Simulation> scenario(const std::string& name, int64_t units, uint64_t seed = 1,
                                            std::optional<Map> map = {}) {
  auto world = create_world(frontier::game(), {name, units, seed, std::move(map), Value::of(test_balance())});
  EXPECT_TRUE(world) << world.error();
  return std::move(*world);
}

// As a new world takes its terrain.
inline Terrain as_original(Terrain terrain) {
  terrain.adopt_edits();
  return terrain;
}

// A world with no scripted players, in which a test places units and gives orders.
class Field {
 public:
  explicit Field(const Terrain& terrain, uint64_t seed = 1, bool with_large_units = false)
      : Field(terrain, seed, *frontier::settings_from(test_balance(with_large_units))) {}
  Field(const Terrain& terrain, uint64_t seed, frontier::Settings chosen)
      : settings(std::move(chosen)), world(frontier::game(), {seed, {}, Value::of(settings)}, as_original(terrain)) {}

  // It is there after the next tick.
  Id place(Point at, Player owner = 1, uint8_t type = soldier) {
    return put(frontier::Unit::fresh(settings, type, 0, at), at, owner);
  }
  template <class State>
  Id put(const State& state, Point at, Player owner) {
    const Id id = derive_id(Id{world.charter().seed}, 0, placed_++);
    inputs.push_back({{.body = Value::of(state), .at = at, .owner = owner}, {id}});
    return id;
  }
  // Row by row from a corner tile, a tile apart.
  std::vector<Id> place_block(int32_t x, int32_t y, int32_t columns, int32_t count, Player owner = 1,
                              uint8_t type = soldier) {
    std::vector<Id> ids;
    ids.reserve(static_cast<size_t>(count));
    for (int32_t nth = 0; nth < count; ++nth)
      ids.push_back(place(tile_centre(x + nth % columns, y + nth / columns), owner, type));
    step();
    return ids;
  }
  void build(TileRect area, bool built = true) { inputs.push_back({{.body = Value::of(GroundEdit{area, built})}}); }

  // Returns the refusal, or nothing.
  template <class Command>
  std::string order(Command command, Player player = 1) {
    auto checked = check_command(Survey(world), player, Value::of(std::move(command)));
    if (checked) inputs.insert(inputs.end(), checked->begin(), checked->end());
    return checked.error();
  }

  void step(int ticks = 1) {
    for (; ticks > 0; --ticks) {
      world.advance(std::exchange(inputs, {}));
      notices.insert(notices.end(), world.notices().begin(), world.notices().end());
    }
  }

  const Entity<frontier::Unit>* find(Id id) const { return Survey(world).find<frontier::Unit>(id); }
  Point at(Id id) const { return find(id) != nullptr ? find(id)->at : Point{-1, -1}; }

  frontier::Settings settings;
  Simulation world;
  std::vector<Input> inputs;
  std::vector<Notice> notices;

 private:
  uint32_t placed_ = 0;
};

}  // namespace myriad::testing
