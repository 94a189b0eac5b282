// Drift worlds for tests, on a balance of their own so that tuning the game's moves no pinned hash.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "drift/drift.h"
#include "drift/rules/briefing.h"
#include "drift/rules/commands.h"
#include "drift/rules/company.h"
#include "drift/rules/things.h"
#include "sim/game/world_creation.h"

namespace myriad::testing {

enum Hulls : uint8_t { skiff, miner, fighter, carrier };
enum Sites : uint8_t { port, belt };
inline constexpr uint8_t earth = 1;

inline drift::Balance drift_balance() {
  return {.start = {"Port", 500, {"skiff", "miner"}},
          .rules = {1200, 1500, 300, 600, 60, 400, 1, 2, 900},
          .goods = {{"iron", 10}, {"food", 24}},
          .hulls = {{"skiff", 8, 12, 120, 45, 75, 220, 20, 12, 8, 2, 300, 0},
                    {"miner", 16, 90, 200, 200, 120, 400, 30, 0, 1, 15, 1200, 0},
                    {"fighter", 10, 18, 180, 55, 90, 260, 5, 15, 12, 0, 2000, 250},
                    {"carrier", 90, 9000, 4000, 10, 10, 90, 100, 0, 1, 0, 1, 0, true}},
          .celestials = {{{"Sun"}, "star", 696'000, 132'712'440'018, 29'000'000'000},
                         {{"Earth", "Sun", 149'598'000, 20}, "planet", 6371, 398'600, 925'000}},
          .sites = {{{"Port", "Earth", 26'000}, true, "food", "iron", 6, "iron"},
                    {{"Belt", "Earth", 300'000, 90, 5}, false, "", "", 8, "iron"}},
          .factions = {{"Guild",
                        false,
                        9000,
                        {{"miner", 2, drift::Duty::mine, "Belt"}, {"fighter", 1, drift::Duty::patrol, "Belt"}}},
                       {"Raiders", true, 9000, {{"fighter", 2, drift::Duty::defend, "Belt"}}}}};
}

inline std::unique_ptr<Simulation> drift_scenario(const std::string& name, std::optional<int64_t> units = {}) {
  auto world = create_world(drift::game(), {name, units, 1, {}, Value::of(drift_balance())});
  EXPECT_TRUE(world) << world.error();
  return std::move(*world);
}

// A world with nothing in it until a test puts it there.
class Space {
 public:
  explicit Space(drift::Settings chosen)
      : settings(std::move(chosen)), world(drift::game(), {1, {}, Value::of(settings)}, Terrain()) {}

  static drift::Settings solar() {
    drift::Settings made = *drift::settings_from(drift_balance());
    made.factions.clear();
    made.free_for_all = true;
    return made;
  }
  static drift::Settings empty() {
    drift::Settings made = solar();
    made.celestials.clear();
    made.sites.clear();
    return made;
  }

  // It is there after the next tick. Its position and velocity are measured from its frame.
  template <class State>
  Id put(State state, Player owner = 0) {
    const Sky then(settings.celestials, drift::ticks_per_second, world.tick() + 1);
    state.body.at += then.frame(state.body.frame).at;
    state.body.velocity += then.frame(state.body.frame).velocity;
    const Id id = derive_id(Id{1}, 0, placed_++);
    inputs.push_back({{.body = Value::of(state), .owner = owner}, {id}});
    return id;
  }
  drift::Ship ship(uint8_t hull, const Long3& at, drift::Orders orders = {}, uint8_t frame = no_frame) const {
    drift::Ship made = drift::Ship::fresh(settings, hull);
    made.body.at = at;
    made.body.frame = frame;
    made.orders = orders;
    return made;
  }
  template <class Message>
  void post(Id to, Message message) {
    inputs.push_back({{.body = Value::of(std::move(message))}, {to}});
  }
  void run(int ticks = 1) {
    for (int tick = 0; tick < ticks; ++tick) world.advance(std::exchange(inputs, {}));
  }
  bool has(Id id) const { return Survey(world).find(id).head != nullptr; }
  const RigidBody& body(Id id) const { return body_of(*Survey(world).find(id).head); }

  drift::Settings settings;
  Simulation world;
  std::vector<Input> inputs;

 private:
  uint32_t placed_ = 0;
};

}  // namespace myriad::testing
