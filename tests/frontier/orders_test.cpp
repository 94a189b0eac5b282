#include "frontier/rules/planning/planner.h"
#include "watching.h"

namespace myriad::testing {
namespace {

using frontier::Attack;
using frontier::AttackMove;
using frontier::Escort;
using frontier::Follow;
using frontier::Move;
using frontier::Order;

TEST(Fighting, MoveIgnoresStrangersAndAttackMoveDoesNot) {
  for (const bool attacking : {false, true}) {
    Field field(plain());
    const Id bystander = field.place(tile_centre(30, 13), 2, worker);
    const std::vector<Id> units = field.place_block(10, 10, 2, 4);
    attacking ? field.order(AttackMove{{units}, tile_centre(50, 10)}) : field.order(Move{{units}, tile_centre(50, 10)});
    field.step(230);
    EXPECT_EQ(field.find(bystander) == nullptr, attacking);
    EXPECT_LE(farthest_from(field, units, tile_centre(50, 10)), tiles(2));
  }
}

TEST(Fighting, AnArcherStrikesFromRangeAndAWorkerHitsBack) {
  Field field(plain());
  const Id victim = field.place(tile_centre(20, 10), 2, worker);
  const Id shooter = field.place(tile_centre(15, 10), 1, archer);
  field.step(6);
  EXPECT_EQ(field.find(victim)->state.health, 60 - 8);
  EXPECT_EQ(field.at(shooter), tile_centre(15, 10));
  field.step(40);
  EXPECT_LT(field.find(shooter)->state.health, 90);
}

TEST(Fighting, AttackersSurroundTheirTarget) {
  Field field(plain(), 1, true);
  const Id target = field.place(tile_centre(20, 12), 2, cart);
  const std::vector<Id> units = field.place_block(10, 10, 3, 12, 1, worker);
  ASSERT_EQ(field.order(Attack{{units}, target}), "");
  size_t most_engaged = 0;
  bool behind_it = false;
  for (int tick = 0; tick < 200 && field.find(target) != nullptr; ++tick, field.step()) {
    size_t engaged = 0;
    for (const Id id : units) {
      if (!field.find(id)->state.engaged) continue;
      ++engaged;
      behind_it |= field.at(id).x > field.at(target).x + steps_per_tile / 2;
    }
    most_engaged = std::max(most_engaged, engaged);
  }
  EXPECT_GE(most_engaged, 9U);
  EXPECT_TRUE(behind_it);
  EXPECT_EQ(field.find(target), nullptr);
  field.step(30);
  for (const Id id : units) EXPECT_EQ(field.find(id)->state.order, Order::none);
}

TEST(Fighting, AGuardIsNotLuredFarFromItsPost) {
  Field field(plain());
  const Id guard = field.place(tile_centre(20, 20), 2);
  const std::vector<Id> bait = field.place_block(24, 20, 1, 1, 1, archer);
  field.order(Move{{bait}, tile_centre(110, 20)});
  int32_t farthest = 0;
  for (int tick = 0; tick < 300; ++tick, field.step())
    farthest = std::max(farthest, distance(field.at(guard), tile_centre(20, 20)));
  EXPECT_GT(farthest, tiles(2));
  EXPECT_LE(farthest, tiles(11));
  EXPECT_LE(distance(field.at(guard), tile_centre(20, 20)), steps_per_tile / 2);
}

// The target is walled in above a cliff, in an archer's range only from the top.
TEST(Fighting, AnAttackerTakesTheLongWayToASpotInRangeOrSaysThereIsNone) {
  for (const uint8_t type : {archer, soldier}) {
    Field field(walled({{0, 33, 70, 4}, {28, 26, 5, 1}, {28, 30, 5, 3}, {28, 26, 1, 5}, {32, 26, 1, 5}}));
    const Id target = field.place(tile_centre(30, 28), 2, worker);
    const std::vector<Id> attacker = field.place_block(30, 37, 1, 1, 1, type);
    ASSERT_EQ(field.order(Attack{{attacker}, target}), "");
    field.step(520);
    EXPECT_LT(tile_of(field.at(attacker[0]).y), 33);
    EXPECT_EQ(field.find(target) == nullptr, type == archer);
    EXPECT_EQ(field.find(attacker[0])->state.order, Order::none);
    EXPECT_FALSE(field.notices.empty());
  }
}

TEST(Following, FollowersFindALeaderBeyondReachAndKeepUp) {
  Field field(walled({{40, 0, 3, 60}}));
  const std::vector<Id> leader = field.place_block(70, 10, 1, 1);
  const std::vector<Id> followers = field.place_block(10, 10, 4, 12, 1, archer);
  ASSERT_EQ(field.order(Follow{{followers}, leader[0]}), "");
  field.order(Move{{leader}, tile_centre(110, 100)});
  field.step(800);
  EXPECT_LE(distance(field.at(leader[0]), tile_centre(110, 100)), tiles(2));
  EXPECT_LE(farthest_from(field, followers, field.at(leader[0])), tiles(5));
  for (const Id id : followers) EXPECT_TRUE(field.find(id)->idle);
  field.order(Move{{leader}, tile_centre(60, 110)});
  field.step(300);
  EXPECT_LE(farthest_from(field, followers, tile_centre(60, 110)), tiles(6));
}

TEST(Following, AnEscortKeepsItsOffset) {
  Field field(plain());
  const std::vector<Id> leader = field.place_block(20, 20, 1, 1);
  const std::vector<Id> escort = field.place_block(18, 20, 1, 1, 1, archer);
  const Point offset = {tiles(1), tiles(3)};
  ASSERT_EQ(field.order(Escort{{escort}, leader[0], offset}), "");
  field.step(40);
  field.order(Move{{leader}, tile_centre(100, 50)});
  for (int check = 0; check < 8; ++check) {
    field.step(50);
    EXPECT_LE(distance(field.at(escort[0]) - field.at(leader[0]), offset), steps_per_tile / 2) << check;
  }
}

TEST(Following, TheOrderEndsWhenTheLeaderIsGone) {
  Field field(plain());
  const std::vector<Id> units = field.place_block(20, 20, 3, 3);
  field.order(Follow{{units}, units[0]});
  field.step(20);
  field.inputs.push_back({{.body = Value::of(Removal{})}, {units[0]}});
  EXPECT_LE(ticks_to_rest(field, units, 150), 150);
}

TEST(Commands, AreRefusedWithTheirCause) {
  Field field(plain());
  const Id near = field.place(tile_centre(18, 10), 2, worker);
  const Id far = field.place(tile_centre(100, 100), 2, worker);
  const Id own = field.place_block(10, 10, 1, 1)[0];
  const auto name = [](Id id) { return std::to_string(raw(id)); };
  EXPECT_EQ(field.order(Move{{{near}}, {}}), "unit " + name(near) + " is not yours");
  EXPECT_EQ(field.order(Move{{{own, near}}, {}}), "unit " + name(near) + " is not yours");
  EXPECT_EQ(field.order(Move{{{Id{12}}}, {}}), "unit 12 is not yours");
  EXPECT_EQ(field.order(Move{{}, {}}), "no unit is named");
  EXPECT_EQ(field.order(Move{{{own}}, {-1, 0}}), "to is off the map, which is 128 by 128 tiles");
  EXPECT_EQ(field.order(Attack{{{own}}, far}), "you cannot see " + name(far));
  EXPECT_EQ(field.order(Attack{{{own}}, Id{12}}), "you cannot see 12");
  EXPECT_EQ(field.order(Follow{{{own}}, own}), "a unit cannot be sent after itself");
  EXPECT_EQ(field.order(Escort{{{own}}, near, {tiles(6), 0}}), "offset is longer than 5 tiles");
  EXPECT_TRUE(field.inputs.empty());
}

TEST(Commands, AnUnseenStrangerAmongOnesUnitsIsTreatedAsIfItWereDead) {
  Field field(plain());
  const Id far = field.place(tile_centre(100, 100), 2, worker);
  const Id own = field.place_block(10, 10, 1, 1)[0];
  EXPECT_EQ(field.order(Move{{{own, far, Id{12}}}, tile_centre(20, 10)}), "");
  field.step(60);
  EXPECT_EQ(field.at(far), tile_centre(100, 100));
  EXPECT_EQ(tile_of(field.at(own).x), 20);
}

TEST(Planner, AGroupCostsOneSearch) {
  Field field(walled({{60, 0, 3, 100}}));
  field.order(Move{{field.place_block(20, 20, 14, 200)}, tile_centre(100, 20)});
  field.step(2);
  const auto* planner =
      static_cast<const frontier::Planner*>(field.world.globals().services.at(service_id<frontier::Planner>(1)).get());
  EXPECT_EQ(planner->last_journey, 1);
  ASSERT_EQ(planner->journeys.size(), 1U);
  EXPECT_EQ(planner->journeys[0].members.size(), 200U);
}

TEST(Planner, AFloodOfHardRoutesWaitsItsTurnAndHoldsUpNobodyElse) {
  const Terrain terrain({4096, 4096, true, 5});
  Field field(terrain);
  Navigator navigator(terrain);
  std::vector<Id> units;
  units.reserve(120);
  for (int32_t nth = 0; nth < 120; ++nth)
    units.push_back(field.place(*navigator.nearest_fit(tile_centre(100 + nth % 12 * 40, 100 + nth / 12 * 40), 1, 30)));
  const Id other = field.place(*navigator.nearest_fit(tile_centre(1500, 100), 1, 30), 2);
  field.step();
  field.order(Move{{units}, *navigator.nearest_fit(tile_centre(1900, 1900), 1, 30)});
  field.order(Move{{{other}}, tile_centre(1500, 300)}, 2);
  const auto under_way = [&] {
    return std::ranges::count_if(units, [&](Id id) { return field.find(id)->state.order == Order::move; });
  };
  field.step(frontier::far_delay + 1);
  EXPECT_EQ(field.find(other)->state.order, Order::move);
  EXPECT_GT(under_way(), 0);
  EXPECT_LT(under_way(), 120);
  field.step(200);
  EXPECT_EQ(under_way(), 120);
}

}  // namespace
}  // namespace myriad::testing
