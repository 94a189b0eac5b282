#include <gtest/gtest.h>

#include "probe.h"

namespace myriad::testing {
namespace {

constexpr auto anything = [](const auto&) { return true; };

void run(Simulation& world, int ticks) {
  for (; ticks > 0; --ticks) world.advance();
}

TEST(Queries, AgreeWithLookingAtEveryEntity) {
  Random random(1);
  std::vector<Point> points;
  while (points.size() < 900)
    points.push_back({random.between(tiles(20), tiles(75)), random.between(tiles(20), tiles(75))});
  points.insert(points.end(), 20, Point{tiles(32), tiles(32)});
  const auto world = probes_at(points);
  const Survey survey(*world);
  int found_something = 0;
  Probe::rule = [&](Turn& turn) {
    const Head& self = turn.self();
    const int32_t radius = random.between(0, tiles(9));
    const Bounds box = {{-radius / 2, -radius / 4}, {radius / 3, radius / 2}};
    const int32_t reach = std::min(radius, probe_game().reach);
    int32_t in_circle = 0;
    int32_t boxed = 0;
    int64_t nearest_stranger = -1;
    for (size_t nth = 0; nth < points.size(); ++nth) {
      if (probe(nth) == self.id || !within(points[nth], self.at, reach)) continue;
      ++in_circle;
      boxed += box.contains(points[nth] - self.at) ? 1 : 0;
      const int64_t gap = distance_squared(points[nth], self.at);
      if (1 + nth % 3 != self.owner && (nearest_stranger < 0 || gap < nearest_stranger)) nearest_stranger = gap;
    }
    EXPECT_EQ(turn.count<Probe>(around(radius), anything), in_circle);
    EXPECT_EQ(turn.count<Probe>(in_box(box.low, box.high), anything), boxed);
    EXPECT_EQ(turn.any<Probe>(around(radius), anything), in_circle > 0);
    const auto* nearest = turn.nearest<Probe>(around(radius).of_strangers(), anything);
    EXPECT_EQ(nearest == nullptr ? -1 : distance_squared(nearest->at, self.at), nearest_stranger);
    const size_t other = random.below(static_cast<uint32_t>(points.size()));
    EXPECT_EQ(turn.find<Probe>(probe(other)) != nullptr, within(points[other], self.at, probe_game().reach));
    EXPECT_EQ(survey.in_circle(self.at, reach).size(), static_cast<size_t>(in_circle) + 1);
    found_something += in_circle > 0 ? 1 : 0;
  };
  run(*world, 2);
  EXPECT_GT(found_something, 1000);
}

TEST(Queries, RecordOnlyTheRegionsThatTheAnswerLeansOn) {
  // The asker, then one a tile to the east, and one two tiles to the south, each across a border.
  const auto world = probes_at({tile_centre(31, 31), tile_centre(32, 31), tile_centre(31, 33)});
  const auto witnesses = [&](const std::function<void(Turn&)>& query) {
    Probe::rule = [&](Turn& turn) {
      if (turn.self().id == probe(0)) query(turn);
    };
    return witnesses_of_a_tick(*world)[probe(0)];
  };
  constexpr RegionMask east = mask_of(5);
  constexpr RegionMask south = mask_of(7);
  EXPECT_EQ(witnesses([](Turn& turn) { turn.nearest<Probe>(around(tiles(5)), anything); }), east);
  EXPECT_EQ(witnesses([](Turn& turn) { turn.nearest<Probe>(around(tiles(5)), [](const auto&) { return false; }); }), 0);
  EXPECT_EQ(witnesses([](Turn& turn) { turn.find<Probe>(probe(2)); }), south);
  EXPECT_EQ(witnesses([](Turn& turn) { turn.count<Probe>(around(tiles(5)), anything); }), east | south);
  EXPECT_EQ(witnesses([](Turn& turn) {
              turn.count<Probe>(around(tiles(5)), [](const auto& other) { return other.owner == 3; });
            }),
            south);
  EXPECT_EQ(witnesses([](Turn& turn) { turn.reveal(Secret<int32_t>()); }), beyond_clients);
}

TEST(Messages, LandAfterTheirDelaysAndWakeTheirRecipients) {
  const auto world = probes_at({tile_centre(31, 5), tile_centre(33, 5), tile_centre(200, 200)});
  std::map<uint8_t, std::pair<Tick, Id>> landed;
  Probe::rule = [&](Turn& turn) {
    for (const Mail& mail : turn.inbox())
      EXPECT_TRUE(landed.emplace(mail.as<Poke>()->force, std::pair(turn.tick(), turn.self().id)).second);
    if (turn.tick() == 2 && turn.self().id == probe(0)) {
      turn.send(*turn.find<Probe>(probe(1)), Poke{1});
      turn.send_far(probe(2), Poke{2});
      turn.remind(40, Poke{3});
    }
    turn.sleep();
  };
  run(*world, 60);
  const std::map<uint8_t, std::pair<Tick, Id>> expected = {{1, {3, probe(1)}}, {2, {4, probe(2)}}, {3, {42, probe(0)}}};
  EXPECT_EQ(landed, expected);
  EXPECT_EQ(world->turns_taken(), 6U);
}

TEST(Messages, AreReadBySenderAscendingOnEvenTicksAndDescendingOnOdd) {
  const auto world = probes_at({tile_centre(31, 31), tile_centre(33, 33), tile_centre(30, 31), tile_centre(32, 30)});
  std::map<Tick, std::vector<Id>> senders;
  Probe::rule = [&](Turn& turn) {
    for (const Mail& mail : turn.inbox()) senders[turn.tick()].push_back(mail.sender);
    if (turn.self().id != probe(0)) turn.send(*turn.find<Probe>(probe(0)), Poke{});
  };
  run(*world, 3);
  EXPECT_EQ(senders[3], (std::vector{probe(3), probe(2), probe(1)}));
  EXPECT_EQ(senders[4], (std::vector{probe(1), probe(2), probe(3)}));
}

TEST(Messages, TheDeadDeliverTheirLastAndAreFoundByNobody) {
  const auto world = probes_at({tile_centre(31, 5), tile_centre(33, 5)});
  size_t heard = 0;
  Id child = Id::none;
  Probe::rule = [&](Turn& turn) {
    if (turn.self().id == probe(0)) {
      turn.send(*turn.find<Probe>(probe(1)), Poke{});
      child = turn.spawn(Probe{}, tile_centre(32, 5), 9);
      turn.die();
    } else if (turn.tick() > 2) {
      heard += turn.inbox().size();
      EXPECT_EQ(turn.find<Probe>(probe(0)), nullptr);
    }
  };
  run(*world, 4);
  EXPECT_EQ(heard, 1U);
  EXPECT_EQ(world->deaths(), 1U);
  ASSERT_NE(Survey(*world).find(child).head, nullptr);
  EXPECT_EQ(Survey(*world).find(child).head->owner, 9U);
}

TEST(Messages, AreBoundedForEachEntity) {
  const auto world = probes_at({tile_centre(5, 5)});
  size_t accepted = 0;
  Probe::rule = [&](Turn& turn) {
    for (int i = 0; i < 100; ++i) accepted += turn.remind(1000, Poke{}) ? 1 : 0;
  };
  run(*world, 3);
  EXPECT_EQ(accepted, most_messages_per_entity);
}

TEST(Messages, FarMailFollowsAnEntityAcrossBorders) {
  const auto world = probes_at({tile_centre(30, 30)});
  size_t heard = 0;
  Probe::rule = [&](Turn& turn) {
    heard += turn.inbox().size();
    turn.move_to(turn.self().at + Point{tiles(5), tiles(5)});
  };
  for (int tick = 0; tick < 200; ++tick) world->advance({{{.body = Value::of(Poke{})}, {probe(0)}}});
  EXPECT_EQ(heard, 200U);
  // Each step was cut to the longest allowed, and the regions left behind are gone.
  EXPECT_EQ(tile_of(Survey(*world).find(probe(0)).head->at.x), 100);
  EXPECT_EQ(world->regions().all().size(), 1U);
}

TEST(Sleep, ARegionIsSkippedUntilSomethingComesWithinReach) {
  const auto world = probes_at({tile_centre(66, 5), tile_centre(5, 5)});
  Tick woke = 0;
  int checks = 0;
  Probe::wake_check = [&](View& view) {
    ++checks;
    return view.any<Probe>(around(tiles(6)), anything);
  };
  Probe::rule = [&](Turn& turn) {
    if (turn.self().id == probe(1)) return turn.move_to(turn.self().at + Point{steps_per_tile / 2, 0});
    if (turn.tick() > 2 && woke == 0) woke = turn.tick();
    turn.sleep();
  };
  run(*world, 90);
  EXPECT_EQ(checks, 1);
  run(*world, 30);
  // The walker is six tiles off after its 110th step, on tick 111.
  EXPECT_EQ(woke, 112U);
}

}  // namespace
}  // namespace myriad::testing
