// Real deliveries and real clients, over a link that a test makes as bad as it likes.
#include <map>

#include "client/client.h"
#include "client/view/draw_list.h"
#include "protocol/session/frames.h"
#include "replication/space/space_replicator.h"
#include "sim/game/command_checks.h"
#include "sim/space/sight.h"
#include "support/drift_career.h"
#include "support/replicas.h"
#include "support/sight_gauge.h"

namespace myriad::testing {
namespace {

struct Weather {
  bool lossy = false;
  uint32_t loss_percent = 0;
  uint32_t delay_ticks = 0;
  uint32_t jitter_ticks = 0;
};

class Watcher {
 public:
  Watcher(Simulation& watched, Player whose, Weather chosen = {}, const StreamRates& rates = {})
      : world(watched),
        replicator(watched, rates),
        weather(chosen),
        viewer_{.id = 1, .player = whose, .lossy = chosen.lossy} {
    client.receive(replicator.add_viewer(viewer_, view_));
    client.receive(protocol::reply_frame(world.game(), {0, Value::of(protocol::Welcome{.player = Id{whose}})}));
  }

  void run(int ticks, std::vector<Input> inputs = {}) {
    for (int tick = 0; tick < ticks; ++tick) {
      for (std::string& frame : client.take_frames_to_send()) travel(up_, std::move(frame));
      for (; !up_.empty() && up_.begin()->first <= world.tick(); up_.erase(up_.begin()))
        serve(up_.begin()->second, inputs);
      world.advance(std::exchange(inputs, {}));
      for (Packet& packet : replicator.finish_tick()) {
        bytes += packet.frame.size();
        largest = std::max(largest, packet.frame.size());
        if (recording) recorded.push_back(packet.frame);
        travel(down_, std::move(packet.frame));
      }
      for (; !down_.empty() && down_.begin()->first <= world.tick(); down_.erase(down_.begin()))
        ASSERT_TRUE(client.receive(down_.begin()->second)) << client.failure();
      gauge.read(world, *space_of(client));
    }
  }

  void ask(const Value& request) { EXPECT_FALSE(replicator.handle(viewer_, view_, {0, request}).body); }

  std::map<Id, const SpaceState::Body*> shown() const {
    std::map<Id, const SpaceState::Body*> named;
    for (const SpaceState::Body& body : space_of(client)->bodies()) {
      if (body.present && body.id != Id::none) {
        EXPECT_TRUE(named.emplace(body.id, &body).second) << "shown twice";
      }
    }
    return named;
  }
  double error_at(double share) const {
    std::vector<double> errors = gauge.all(&SightGauge::Slice::errors);
    std::ranges::sort(errors);
    return errors.at(static_cast<size_t>(share * static_cast<double>(errors.size() - 1)));
  }

  Simulation& world;
  SpaceReplicator replicator;
  Client client{{&drift::game()}};
  Weather weather;
  SightGauge gauge;
  size_t bytes = 0;
  size_t largest = 0;
  bool recording = false;
  std::vector<std::string> recorded;

 private:
  using Wire = std::multimap<Tick, std::string>;

  void travel(Wire& wire, std::string frame) {
    if (!random_.chance(weather.loss_percent, 100))
      wire.emplace(world.tick() + weather.delay_ticks + random_.below(weather.jitter_ticks + 1), std::move(frame));
  }

  void serve(const std::string& frame, std::vector<Input>& inputs) {
    const protocol::Request request = *protocol::read_request_frame(world.game(), frame);
    if (world.game().find_command(request.body.type()) == nullptr) return ask(request.body);
    const std::vector<Input> checked = *check_command(Survey(world), viewer_.player, request.body);
    inputs.insert(inputs.end(), checked.begin(), checked.end());
    travel(down_, protocol::reply_frame(world.game(), {request.id, Value::of(protocol::Accepted{world.tick() + 1})}));
  }

  ViewerInfo viewer_;
  ViewSettings view_;
  Random random_{7};
  Wire up_;
  Wire down_;
};

// A pilot at rest at the origin of an empty sky.
Id seat(Space& space) {
  const Id ship = space.put(space.ship(skiff, {}), 1);
  space.post(service_id<drift::Company>(1), drift::Incorporate{{ship}});
  return ship;
}

drift::Rock drifting(const Long3& at, int32_t radius_metres, int64_t speed = 0) {
  return {.body = {.at = at,
                   .velocity = {0, drift::metres_a_second(speed), 0},
                   .spin = {0, 0, drift::degrees_a_second(speed)},
                   .radius = static_cast<int32_t>(metres(radius_metres))},
          .ore = 400};
}

TEST(SpaceStream, ABattleIsShownWithinTwoPixelsAndNoSliceExceedsItsRate) {
  const auto world = drift_scenario("swarm", 600);
  Watcher watcher(*world, 1);
  watcher.run(300);
  EXPECT_GT(watcher.shown().size(), 300U);
  EXPECT_LT(watcher.error_at(0.99), 2);
  EXPECT_GT(watcher.client.totals().checksums, 50U);
  EXPECT_EQ(watcher.client.totals().mismatches, 0U);
  const SightGauge::Slice& farthest = watcher.gauge.slices.back();
  EXPECT_LT(30 * farthest.updates / static_cast<double>(farthest.errors.size()), 1);
}

TEST(SpaceStream, TheOperatorsRatesAreCeilings) {
  const auto world = drift_scenario("swarm", 200);
  Watcher watcher(*world, 1, {}, {.fastest = 2, .slowest = 1});
  watcher.run(150);
  uint32_t most = 0;
  for (const auto& [id, body] : watcher.shown()) most = std::max(most, body->corrections);
  EXPECT_GE(most, 6U);
  EXPECT_LE(most, 10U);
  EXPECT_GT(watcher.error_at(0.99), 2) << "so the gauge can fail";
}

TEST(SpaceStream, WhatCoastsAndSpinsCostsNothing) {
  Space space(Space::empty());
  seat(space);
  space.run();
  for (int nth = 0; nth < 40; ++nth) space.put(drifting({metres(300 * nth + 500), 0, 0}, 30, nth));
  space.run();
  Watcher watcher(space.world, 1);
  const auto corrections = [&] {
    uint32_t total = 0;
    for (const auto& [id, body] : watcher.shown()) total += body->corrections;
    return total;
  };
  watcher.run(2400);
  EXPECT_EQ(watcher.shown().size(), 40U);
  EXPECT_EQ(corrections(), 40U) << "one each, to arrive";
  EXPECT_LT(watcher.error_at(1), 2);
}

TEST(SpaceStream, PastTheLimitOnTrackedBodiesThoseThatLookLargestAreShown) {
  Space space(Space::empty());
  seat(space);
  std::vector<Id> small;
  small.reserve(300);
  for (int nth = 0; nth < 300; ++nth) small.push_back(space.put(drifting({metres(50 * nth + 500), 0, 0}, 5)));
  const Id large = space.put(drifting({0, kilometres(30), 0}, 100));
  const Id own = space.put(drifting({0, 0, kilometres(15)}, 5), 1);
  space.run();
  Watcher watcher(space.world, 1, {}, {.tracked_bodies = 100});
  watcher.run(40);
  const auto shown = watcher.shown();
  EXPECT_GE(shown.size(), 100U);
  EXPECT_LE(shown.size(), 115U);
  EXPECT_TRUE(shown.contains(large) && shown.contains(own) && shown.contains(small[90]));
  EXPECT_FALSE(shown.contains(small[130]));
}

TEST(SpaceStream, SizeCountsAndDirectionDoesNot) {
  Space space(Space::empty());
  seat(space);
  const Id ahead = space.put(drifting({kilometres(10), 0, 0}, 5));
  const Id behind = space.put(drifting({-kilometres(10), 0, 0}, 5));
  const Id small = space.put(drifting({0, 0, kilometres(30)}, 5));
  const Id large = space.put(drifting({0, 0, -kilometres(450)}, 120));
  space.run();
  Watcher watcher(space.world, 1);
  watcher.run(1);
  EXPECT_EQ(watcher.shown().size(), 3U);
  EXPECT_TRUE(watcher.shown().contains(ahead) && watcher.shown().contains(behind) && watcher.shown().contains(large));

  for (int visit = 0; visit < 4; ++visit) {
    watcher.ask(Value::of(protocol::Camera{.offset = {0, 0, visit % 2 == 0 ? 19'000 : 0}}));
    watcher.run(31);
    EXPECT_EQ(watcher.shown().contains(small), visit % 2 == 0);
  }
}

TEST(SpaceStream, WorldsThatDifferOnlyInWhatIsVeiledOrOutOfRangeSendTheSameBytes) {
  enum class Twin : uint8_t { plain, with_secrets, with_a_visible_rock };
  const auto frames_of = [](Twin twin, bool lossy) {
    Space space(Space::solar());
    const uint8_t frame = space.settings.sites[port].celestial;
    const Long3 at = {0, 0, kilometres(3)};
    const auto rock = [&](int64_t away_metres) {
      drift::Rock made = drifting(at + Long3{metres(away_metres), 0, 0}, 5, 3);
      made.body.frame = frame;
      return made;
    };
    space.post(service_id<drift::Company>(1), drift::Incorporate{{space.put(space.ship(skiff, at, {}, frame), 1)}});
    const Id stranger = space.put(space.ship(skiff, at + Long3{0, metres(900), 0}, {}, frame), 2);
    for (int nth = 1; nth <= 10; ++nth) space.put(rock(700 * nth));
    for (int nth = 1; twin == Twin::with_secrets && nth <= 10; ++nth) {
      space.put(rock(30'000 * nth));
      drift::Ship docked = space.ship(skiff, {}, {}, frame);
      docked.dock(port);
      space.put(docked, 3);
    }
    if (twin == Twin::with_a_visible_rock) space.put(rock(9000));
    space.run();
    Watcher watcher(space.world, 1, {.lossy = lossy}, {.fastest = 1, .slowest = 1});
    watcher.recording = true;
    watcher.run(40);
    EXPECT_TRUE(watcher.shown().contains(stranger));

    // It docks, and in one world is destroyed before the viewer's next look at it.
    const RegionState& cell = *space.world.regions().directory().find(stranger);
    std::vector<EntityCopy> bodies = cell.entity_copies();
    for (EntityCopy& body : bodies) {
      if (body.head().id == stranger) static_cast<drift::Ship*>(state_of(body.head()))->dock(port);
    }
    space.world.put_region(RegionKey(cell.key), std::move(bodies));
    watcher.run(2);
    if (twin == Twin::with_secrets) space.post(stranger, Removal{});
    watcher.run(60, std::exchange(space.inputs, {}));
    return watcher.recorded;
  };
  for (const bool lossy : {false, true}) {
    EXPECT_TRUE(frames_of(Twin::plain, lossy) == frames_of(Twin::with_secrets, lossy));
    EXPECT_FALSE(frames_of(Twin::plain, lossy) == frames_of(Twin::with_a_visible_rock, lossy));
  }
}

TEST(SpaceStream, ACrowdComesWithinTheBudgetWithTheNearestFirst) {
  Space space(Space::empty());
  seat(space);
  std::vector<Id> rocks;
  rocks.reserve(400);
  for (int nth = 400; nth > 0; --nth) rocks.push_back(space.put(drifting({metres(90 * nth), 0, 0}, 10)));
  space.run();
  Watcher watcher(space.world, 1, {}, {.bytes_per_second = 4000});
  watcher.run(1);
  EXPECT_TRUE(watcher.shown().contains(rocks.back()));
  watcher.run(29);
  EXPECT_LE(watcher.bytes, 4100U);
  watcher.run(90);
  EXPECT_EQ(watcher.shown().size(), rocks.size());
}

TEST(SpaceStream, ConvergesThroughLossReorderingAndDelay) {
  const auto world = drift_scenario("swarm", 600);
  Watcher watcher(*world, 1, {.lossy = true, .loss_percent = 10, .delay_ticks = 4, .jitter_ticks = 2});
  watcher.run(330);
  EXPECT_GT(watcher.client.totals().checksums, 30U);
  EXPECT_EQ(watcher.client.totals().mismatches, 0U);
  EXPECT_LE(watcher.largest, protocol::most_lossy_bytes);

  // With the ships gone but the one that is flown, the picture must come to rest on the truth, losses and all.
  const Id eye = drift::flown_by(Survey(*world), 1)->id;
  std::vector<Id> ships;
  for (const Player player : {1, 2})
    std::ranges::remove_copy(Survey(*world).service<drift::Company>(player)->ships, std::back_inserter(ships), eye);
  watcher.ask(Value::of(protocol::Camera{.on = eye}));
  watcher.run(1, {{{.body = Value::of(Removal{})}, ships}});
  watcher.run(8);
  watcher.run(120, {{{.body = Value::of(drift::Orders{})}, {eye}}});
  const RigidBody& camera = body_of(*Survey(*world).find(eye).head);
  const auto shown = watcher.shown();
  for (const Id id : ships) ASSERT_FALSE(shown.contains(id));
  size_t rocks = 0;
  for (const RegionState* region : world->regions().all()) {
    Survey::each_in(*region, [&](Found found) {
      const RigidBody& truth = body_of(*found.head);
      if (found.head->owner != 0 || !within(truth.at, camera.at, seen_within(truth.radius) * 9 / 10)) return;
      ++rocks;
      ASSERT_TRUE(shown.contains(found.head->id));
      const protocol::Track& track = shown.at(found.head->id)->track();
      const Long3 at =
          celestial_at(Survey(*world).settings<drift::Settings>().celestials, track.traits.frame, world->tick()) +
          track.at_tick(world->tick());
      EXPECT_LT(distance(at, truth.at) * 935, 2 * distance(truth.at, camera.at));
    });
  }
  EXPECT_GT(rocks, 200U);
}

TEST(SpaceStream, TheOwnShipAnswersAtOnceAndIsPredictedExactly) {
  Career career;
  Watcher watcher(*career.world, Career::player, {.delay_ticks = 3});
  const auto steer = [&](int tick) {
    watcher.client.request(Value::of(drift::Steer{
        {.surge = -60, .pitch = static_cast<int8_t>(tick * 7 % 100), .yaw = static_cast<int8_t>(-tick % 90)}}));
    watcher.run(1);
  };
  for (int tick = 0; tick < 40; ++tick) steer(tick);
  const BodyPredictor& predictor = space_of(watcher.client)->predictor();
  EXPECT_EQ(predictor.lead(), 6U);
  std::map<Tick, RigidBody> predictions;
  for (int tick = 40; tick < 100; ++tick) {
    steer(tick);
    predictions[predictor.sky().tick()] = predictor.shown();
    if (tick < 90) continue;
    ASSERT_TRUE(predictions.contains(career.world->tick()));
    EXPECT_LT(distance(predictions[career.world->tick()].at, career.flown().body.at), metres(1) / 1000);
    EXPECT_LT(angle_between(predictions[career.world->tick()].facing, career.flown().body.facing), unit_one / 100'000);
  }
}

TEST(SpaceStream, ACorrectionIsEasedInAndNotJumpedTo) {
  Space space(Space::empty());
  seat(space);
  const Id other = space.put(space.ship(fighter, {kilometres(30), 0, 0}), 2);
  space.run();
  Watcher watcher(space.world, 1);
  watcher.run(2);
  double last = 0;
  double last_step = 0;
  double sharpest = 0;
  for (int tick = 0; tick < 120; ++tick) {
    watcher.run(1, {{{.body = Value::of(drift::Steer{{.sway = 100}})}, {other}}});
    DrawList list;
    watcher.client.replica()->fill(list, 1);
    const double now = list.motions.at(1).at[1];
    sharpest = std::max(sharpest, std::abs(now - last - last_step));
    last_step = now - std::exchange(last, now);
  }
  EXPECT_GT(last, 300);
  EXPECT_LT(sharpest, 12) << "each correction is of 30 m or more";
}

TEST(SpaceStream, ANewBalanceOrAFailedCheckStartsTheClientAfresh) {
  Career career;
  Watcher watcher(*career.world, Career::player);
  watcher.run(5);
  drift::Settings faster = Survey(*career.world).settings<drift::Settings>();
  faster.hulls[skiff].speed = 999;
  watcher.run(5, {{{.body = Value::of(faster)}, {}}});
  EXPECT_EQ(space_of(watcher.client)->charter().settings.as<drift::Settings>()->hulls[skiff].speed, 999);

  const uint64_t epoch = watcher.client.epoch();
  for (const auto& [id, body] : watcher.shown()) ++const_cast<SpaceState::Body*>(body)->tracks.back().at.x;
  watcher.run(40);
  EXPECT_GT(watcher.client.totals().mismatches, 0U);
  EXPECT_EQ(watcher.client.epoch(), epoch + 1);
  EXPECT_GE(watcher.shown().size(), 7U);
}

TEST(SpaceStream, DamagedPacketsAreRefusedOrShownButDoNoHarm) {
  for (const bool lossy : {false, true}) {
    Career career;
    const std::string opening = protocol::opening_frame(*career.world, Career::player);
    Watcher watcher(*career.world, Career::player, {.lossy = lossy});
    watcher.recording = true;
    watcher.run(7);
    Random random(8);
    int refused = 0;
    for (int trial = 0; trial < 400; ++trial) {
      Client client({&drift::game()});
      client.receive(opening);
      for (std::string frame : watcher.recorded) {
        const uint32_t at = random.below(static_cast<uint32_t>(frame.size()));
        if (random.chance(1, 2)) frame[at] = static_cast<char>(random.next());
        if (!client.receive(frame)) break;
        DrawList list;
        if (client.replica() != nullptr) client.replica()->fill(list, 1);
      }
      refused += client.failure().empty() ? 0 : 1;
    }
    EXPECT_GT(refused, 100);
  }
}

TEST(Cameras, ImpossibleOnesAndImpossibleViewportsAreRefusedWithAReason) {
  const Career career;
  const auto camera = [&](const protocol::Camera& asked) {
    return protocol::validate(asked, Survey(*career.world), Career::player).value_or(Error{}).message;
  };
  const auto viewports = [](const protocol::Viewports& asked) {
    return protocol::validate(asked).value_or(Error{}).message;
  };
  const Id raider = career.company(2).ships[0];
  EXPECT_EQ(camera({career.company().ships[1], {0, 20'000, 0}}), "");
  EXPECT_EQ(camera({raider}), "on: " + std::to_string(raw(raider)) + " is not a body of yours");
  EXPECT_EQ(camera({Id::none, {0, 30'000, -40'000}}),
            "offset: the camera is 50000 m from what it follows, but the limit is 20000");
  EXPECT_EQ(viewports({}), "");
  EXPECT_EQ(viewports({.slices = {}}), "the number of slices: found 0, expected 1 to 4");
  EXPECT_EQ(viewports({.slices = {{0, 100}, {200, 300}}}), "slices[1].near: found 200, expected 0 to 100");
  EXPECT_TRUE(viewports({.slices = {{50, 50}}}).starts_with("slices[0].far: found 50, expected 51 to"));
  EXPECT_EQ(viewports({.degrees = 0}), "degrees: found 0, expected 5 to 150");
}

}  // namespace
}  // namespace myriad::testing
