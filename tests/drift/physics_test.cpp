#include <cmath>
#include <numbers>

#include "sim/game/scripted_players.h"
#include "sim/partition/partitioned_world.h"
#include "sim/save/save.h"
#include "sim/space/space_neighbourhood.h"
#include "support/drift_worlds.h"

namespace myriad::testing {
namespace {

using drift::Duty;
using drift::metres_a_second;

drift::Rock boulder(const Long3& at, const Long3& velocity, int32_t radius_metres, uint32_t mass) {
  return {
      .body = {.at = at, .velocity = velocity, .radius = static_cast<int32_t>(metres(radius_metres)), .mass = mass}};
}

double real_metres(int64_t size) { return std::ldexp(static_cast<double>(size), -metre_shift); }

// Every living body's state on every tick, measured from `origin`.
struct Dogfight {
  std::vector<uint64_t> hashes;
  uint64_t deaths = 0;
  int ships_left = 0;
};

Dogfight dogfight_at(const Long3& origin) {
  Space space(Space::empty());
  Random random(5);
  std::vector<Id> ships;
  for (Player side = 0; side < 10; ++side) {
    const Long3 at = origin + (drift::scatter(random, 700) << metre_shift);
    ships.push_back(
        space.put(space.ship(fighter, at, {.duty = Duty::defend, .goal = {no_frame, origin}}), 1 + side % 2));
  }
  space.put(boulder(origin, {}, 150, 5'000'000));
  Dogfight fight;
  for (int tick = 0; tick < 1200; ++tick) {
    space.run();
    uint64_t hash = 0;
    for (const RegionState* region : space.world.regions().all()) {
      Survey::each_in(*region, [&](Found found) {
        RigidBody body = body_of(*found.head);
        body.at -= origin;
        hash +=
            hash_of(found.head->id, hash_value(type_of<RigidBody>(), &body), Survey(space.world).look(found).health);
      });
    }
    fight.hashes.push_back(hash);
    if (!std::ranges::all_of(ships, [&](Id id) { return space.has(id); })) break;
  }
  fight.deaths = space.world.deaths();
  fight.ships_left = static_cast<int>(std::ranges::count_if(ships, [&](Id id) { return space.has(id); }));
  return fight;
}

TEST(TrueScale, ADogfightAtFortyAstronomicalUnitsIsTheOneAtTheOrigin) {
  const Dogfight home = dogfight_at({});
  EXPECT_LT(home.ships_left, 10);
  EXPECT_GT(home.deaths, 20U) << "bolts should have flown";
  EXPECT_EQ(dogfight_at({40 * astronomical_unit + 12'345, -kilometres(7) + 1, 3 * astronomical_unit}).hashes,
            home.hashes);
}

TEST(TrueScale, AMillimetreCountsAtTheEdgeOfTheSystem) {
  Space space(Space::empty());
  const Long3 start = {-50 * astronomical_unit, 50 * astronomical_unit, 0};
  const Id rock = space.put(boulder(start, {metres_a_second(1) / 1000, 0, 0}, 5, 1000));
  space.run(1 + drift::ticks_per_second);
  EXPECT_NEAR(real_metres((space.body(rock).at - start).x), 0.001, 0.0001);
}

// Round a small, dense moon of a planet that is itself in orbit, so that a hundred revolutions take half a million
// ticks.
TEST(Gravity, AnOrbitHoldsForAHundredRevolutions) {
  std::vector<Celestial> celestials = Space::solar().celestials;
  celestials.resize(2);
  celestials[earth].radius_metres = 100'000;
  celestials[earth].gravity = 12'000;
  constexpr int64_t radius = 200'000;
  const double speed = std::sqrt(12'000e9 / radius);
  const double period_ticks = 2 * std::numbers::pi * radius / speed * drift::ticks_per_second;
  constexpr int revolutions = 100;

  Sky sky(celestials, drift::ticks_per_second, 0);
  // A velocity is the last step, which was a chord.
  const double step = 2 * std::numbers::pi / period_ticks;
  const auto velocity = [](double per_tick) {
    return std::llround(std::ldexp(per_tick * radius, metre_shift + velocity_shift));
  };
  RigidBody body = {
      .at = sky.frame(earth).at + Long3{metres(radius), 0, 0},
      .velocity = sky.frame(earth).velocity + Long3{velocity(1 - std::cos(step)), velocity(std::sin(step)), 0}};
  double worst = 0;
  const auto ticks = static_cast<Tick>(period_ticks * revolutions);
  for (Tick tick = 1; tick <= ticks; ++tick) {
    fly(body, sky);
    sky = Sky(celestials, drift::ticks_per_second, tick);
    worst = std::max(worst, std::abs(real_metres(distance(body.at, sky.frame(earth).at)) - radius));
  }
  const Long3 end = body.at - sky.frame(earth).at;
  const double angle = step * static_cast<double>(ticks);
  const double astray =
      std::hypot(real_metres(end.x) - radius * std::cos(angle), real_metres(end.y) - radius * std::sin(angle));
  EXPECT_LT(worst, 0.1) << "metres of height";
  EXPECT_LT(astray, 50) << "metres along the orbit";
}

TEST(Gravity, WhatRestsAtASiteStaysThereExactly) {
  Space space(Space::solar());
  const uint8_t frame = space.settings.sites[port].celestial;
  drift::Rock rock = boulder({kilometres(5), 1, -2}, {}, 50, 0);
  rock.body.frame = frame;
  const Id id = space.put(rock);
  space.run(600);
  EXPECT_EQ(space.body(id).at - celestial_at(space.settings.celestials, frame, space.world.tick()), rock.body.at);
  EXPECT_GT(length(space.body(id).velocity), metres_a_second(25'000));
}

TEST(Collisions, KeepMomentumWithinRounding) {
  Space space(Space::empty());
  Random random(6);
  std::vector<Id> rocks;
  for (int nth = 0; nth < 120; ++nth) {
    const Long3 at = drift::scatter(random, 600) << metre_shift;
    const Long3 inward = -with_length(at, metres_a_second(random.between(20, 900)));
    const int32_t radius = random.between(5, 40);
    rocks.push_back(space.put(boulder(at, inward, radius, static_cast<uint32_t>(random.between(1000, 200'000)))));
  }
  space.run();
  const auto velocities = [&] {
    std::vector<Long3> all;
    std::ranges::transform(rocks, std::back_inserter(all), [&](Id id) { return space.body(id).velocity; });
    return all;
  };
  int bounces = 0;
  for (int tick = 0; tick < 150; ++tick) {
    const std::vector<Long3> before = velocities();
    space.run();
    Long3 gained;
    int64_t rounding = 0;
    for (size_t nth = 0; nth < rocks.size(); ++nth) {
      const RigidBody& body = space.body(rocks[nth]);
      if (body.velocity == before[nth]) continue;
      ++bounces;
      gained += (body.velocity - before[nth]) * body.mass;
      rounding += 4 * int64_t{body.mass};
    }
    ASSERT_LE(extent(gained), rounding) << "on tick " << tick;
  }
  EXPECT_GT(bounces, 200);
}

TEST(Collisions, ACrowdFindsTheSameContactsAndNeighboursAsTryingEveryPair) {
  for (const int large : {2, 12}) {
    Space space(Space::empty());
    Random random(static_cast<uint64_t>(large));
    for (int nth = 0; nth < 600; ++nth) {
      drift::Rock rock =
          boulder(drift::scatter(random, 700) << metre_shift, drift::scatter(random, 40) * metres_a_second(30),
                  nth < large ? random.between(130, 300) : random.between(1, 30), 0);
      rock.body.solid = nth < large || nth % 4 != 0;
      space.put(rock);
    }
    space.run();
    std::vector<const Head*> all;
    for (const RegionState* region : space.world.regions().all())
      Survey::each_in(*region, [&](Found found) { all.push_back(found.head); });
    const size_t kind = Survey(space.world).find(all[0]->id).kind;
    size_t contacts = 0;
    SpaceNeighbourhood around;
    for (const Head* asker : all) {
      around.enter(*space.world.regions().directory().find(asker->id));
      const auto touches = [&](const Head* other) {
        return other != asker && body_of(*other).solid && time_of_contact(body_of(*asker), body_of(*other));
      };
      const auto is_near = [&](const Head* other) {
        return other != asker && within(body_of(*other).at, body_of(*asker).at, metres(200));
      };
      contacts += around.contacts(*asker).size();
      ASSERT_EQ(std::ssize(around.contacts(*asker)), std::ranges::count_if(all, touches));
      ASSERT_EQ(std::ssize(around.within(kind, *asker, metres(200), false)), std::ranges::count_if(all, is_near));
    }
    EXPECT_GT(contacts, 50U);
  }
}

TEST(Collisions, NothingTunnelsAtAHundredKilometresASecond) {
  for (int64_t start = 0; start < 3400; start += 211) {
    Space space(Space::empty());
    const Id bullet =
        space.put(boulder({-kilometres(20) - metres(start), 0, 0}, {metres_a_second(100'000), 0, 0}, 1, 10));
    const Id wall = space.put(boulder({0, metres(1) / 2, 0}, {}, 1, 0));
    space.run(12);
    ASSERT_LT(space.body(bullet).at.x, 0) << start;
    ASSERT_EQ(space.body(wall).velocity, Long3{});
  }
}

TEST(Collisions, AShipThatMeetsAPlanetIsLost) {
  Space space(Space::solar());
  const Id ship = space.put(space.ship(skiff, {kilometres(6371) + metres(30), 0, 0}, {}, earth), 1);
  space.run(30);
  EXPECT_TRUE(space.has(ship));
  space.run(60);
  EXPECT_FALSE(space.has(ship));
}

TEST(OrbitalSpeed, TwoShipsKeepFormationAndThenFight) {
  Space space(Space::solar());
  const auto in_low_orbit = [&](const Long3& beside, const drift::Orders& orders) {
    drift::Ship ship = space.ship(fighter, Long3{kilometres(6771), 0, 0} + beside, orders, earth);
    ship.body.velocity = {0, metres_a_second(7673), 0};
    return ship;
  };
  const Id leader = space.put(in_low_orbit({}, {}), 1);
  const Id wing = space.put(in_low_orbit({metres(900), metres(-500), 0}, {.duty = Duty::escort, .subject = leader}), 1);
  space.run(600);
  const Long3 station = space.body(wing).at - space.body(leader).at;
  EXPECT_LT(length(station), metres(150));
  space.run(600);
  EXPECT_LT(distance(space.body(wing).at - space.body(leader).at, station), metres(1));

  drift::Ship raider = space.ship(
      skiff, space.body(leader).at + (space.body(leader).velocity >> velocity_shift) + Long3{0, 0, kilometres(1)});
  raider.body.velocity = space.body(leader).velocity;
  const Id foe = space.put(raider, 2);
  space.run(900);
  EXPECT_FALSE(space.has(foe));
  EXPECT_GT(distance(space.body(leader).velocity,
                     Sky(space.settings.celestials, 30, space.world.tick()).frame(earth).velocity),
            metres_a_second(7500));
}

// Work in an order that no thread pool would choose.
class Backwards : public Parallel {
 public:
  size_t thread_count() const override { return 3; }
  void for_each(size_t count, const Work& work) override {
    for (size_t index = count; index-- > 0;) work(index, index % 3);
  }
};

TEST(Swarm, HasOneHashHoweverItIsSteppedDividedOrSaved) {
  constexpr int ticks = 130;
  const auto plain = drift_scenario("swarm", 400);
  std::unique_ptr<Simulation> loaded;
  for (int tick = 0; tick < ticks; ++tick) {
    if (tick == 90) loaded = std::move(*load_world(std::array{&drift::game()}, save_world(Survey(*plain))));
    plain->advance(scripted_inputs(Survey(*plain)));
    if (loaded) loaded->advance(scripted_inputs(Survey(*loaded)));
  }
  const uint64_t hash = Survey(*plain).hash();
  EXPECT_GT(plain->deaths(), 50U);
  EXPECT_EQ(hash, 9917603904614609662U) << "the same on every processor";
  EXPECT_EQ(Survey(*loaded).hash(), hash);

  Backwards backwards;
  PartitionedWorld parts(drift_scenario("swarm", 400), 3);
  parts.run_on(backwards);
  for (int tick = 0; tick < ticks; ++tick) parts.advance_scripted();
  EXPECT_EQ(parts.survey().hash(), hash);
}

}  // namespace
}  // namespace myriad::testing
