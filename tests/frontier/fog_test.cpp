// What a player has not seen changes nothing that the player is sent.
#include "frontier/ai/overview.h"
#include "frontier/rules/items/cave.h"
#include "frontier/rules/units/combat.h"
#include "support/seeds.h"
#include "twins.h"
#include "watching.h"

namespace myriad::testing {
namespace {

using frontier::AttackMove;
using frontier::Build;
using frontier::Move;

const std::vector<Point> two_homes = {tile_centre(12, 12), tile_centre(116, 116)};

enum class Hidden : uint8_t { walls, repaints, buildings_and_units, veiled_units, count };

TileRect area_in_the_middle(Random& random, int32_t most_width, int32_t most_height) {
  return {random.between(25, 85), random.between(25, 85), random.between(1, most_width),
          random.between(1, most_height)};
}

void hide(Twins& twins, Random& random, Hidden what, Point army) {
  for (int nth = 0; nth < 6; ++nth) {
    Realms& world = nth % 2 == 0 ? twins.one : twins.other;
    const TileRect area = nth % 3 == 0 ? area_in_the_middle(random, 20, 2) : area_in_the_middle(random, 6, 20);
    const Point at = tile_centre(area.x, area.y);
    if (within(at + Point{tiles(area.width), tiles(area.height)} / 2, army, tiles(24))) continue;
    if (what == Hidden::walls) {
      world.build(area);
    } else if (what == Hidden::repaints) {
      repaint(world, area, Ground::grass, Ground::flood);
      repaint(world, area, Ground::forest, Ground::ash);
      repaint(world, area, Ground::water, Ground::ice);
    } else if (what == Hidden::buildings_and_units) {
      world.raise(nth < 3 ? hall : tower, at, 2);
      world.place(at + Point{0, tiles(4)}, 2, archer);
    }
  }
  // Workers, who strike nobody unasked.
  for (uint32_t nth = 0; what == Hidden::veiled_units && nth < 4; ++nth) {
    const Point at = army + Point{tiles(random.between(-8, 8)), tiles(nth % 2 == 0 ? 7 : -7)};
    frontier::Unit lurker = frontier::Unit::fresh(twins.other.settings, worker, 0, at);
    lurker.veiled = frontier::veil_ticks;
    twins.veil(twins.other.put(lurker, at, 2));
  }
}

void give_an_order(Twins& twins, Random& random, const std::vector<Id>& army) {
  std::vector<Id> units;
  std::ranges::copy_if(army, std::back_inserter(units), [&](Id /*unit*/) { return random.chance(2, 3); });
  const Point far = {random.between(tiles(20), tiles(110)), random.between(tiles(20), tiles(110))};
  const Point near =
      twins.one.at(army[0]) + Point{random.between(-tiles(10), tiles(10)), random.between(-tiles(10), tiles(10))};
  const uint32_t choice = random.below(6);
  if (choice <= 1) twins.order(Move{{units, choice == 1}, far});
  if (choice == 2) twins.order(AttackMove{{units}, far});
  if (choice == 3) twins.order(frontier::Patrol{{units}, far});
  if (choice == 4) twins.order(frontier::Follow{{units}, army[1]});
  if (choice == 5) twins.order(Build{{army}, "barracks", near});
  twins.order(frontier::Review{.at = far});
}

TEST(Fog, TwinWorldsAreTheSameToAPlayerUntilTheirDifferenceIsInSight) {
  constexpr int most_ticks = 400;
  uint64_t compared = 0;
  uint64_t revealed = 0;
  const uint64_t runs = seeds(40);
  for (uint64_t seed = 1; seed <= runs; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    Terrain terrain = plain();
    for (int nth = 0; nth < 12; ++nth)
      paint(terrain, area_in_the_middle(random, 12, 12), nth % 2 == 0 ? Ground::forest : Ground::water);
    Twins twins(terrain, two_homes, seed);
    const Point start = tile_centre(18, random.between(35, 90));
    std::vector<Id> army;
    for (int32_t nth = 0; nth < 12; ++nth) {
      const Point at = start + Point{tiles(nth % 4 - 2), tiles(nth / 4 - 1)};
      army.push_back(twins.both([&](Realms& world) { return world.place(at, 1, static_cast<uint8_t>(nth % 5)); }));
    }
    // One that both have, so that the planner has something to discover and remember.
    const TileRect common = {24, tile_of(start.y) - 6, 1, 12};
    twins.one.build(common);
    twins.other.build(common);
    hide(twins, random, static_cast<Hidden>(seed % static_cast<uint64_t>(Hidden::count)), start);
    int tick = 0;
    for (; tick < most_ticks && twins.step(); ++tick) {
      if (tick % 40 == 0) give_an_order(twins, random, army);
    }
    compared += static_cast<uint64_t>(tick);
    revealed += tick < most_ticks ? 1 : 0;
  }
  // Otherwise the worlds part too soon, or never meet their difference, and it proves little.
  EXPECT_GE(compared, runs * 100);
  EXPECT_GE(revealed, runs / 3);
}

TEST(Fog, ARouteAndItsNoticeBetrayNoUnseenWall) {
  Twins twins(plain(), two_homes);
  const Id unit = twins.both([](Realms& world) { return world.place(tile_centre(20, 60)); });
  for (int32_t y = 0; y < 128; y += 16) twins.other.build({60, y, 1, 16});
  ASSERT_TRUE(twins.step());
  twins.order(Move{{{unit}}, tile_centre(100, 60)});
  EXPECT_TRUE(twins.step(120));
  EXPECT_FALSE(twins.step(30));
}

TEST(Fog, ARouteBetraysNoUnseenRepaintOfAMapsOwnGround) {
  for (const auto& [from, to] : {std::pair(Ground::forest, Ground::ash), std::pair(Ground::water, Ground::ice),
                                 std::pair(Ground::ice, Ground::water), std::pair(Ground::ash, Ground::flood)}) {
    Terrain terrain = plain();
    paint(terrain, {60, 30, 3, 60}, from);
    Twins twins(terrain, two_homes);
    const Id unit = twins.both([](Realms& world) { return world.place(tile_centre(20, 60)); });
    repaint(twins.other, {54, 53, 15, 15}, from, to);
    ASSERT_TRUE(twins.step());
    twins.order(Move{{{unit}}, tile_centre(100, 60)});
    EXPECT_TRUE(twins.step(100));
    // The map's own ground is no secret, so it has set out round whatever blocked at first.
    EXPECT_EQ(tile_of(twins.other.at(unit).y) != 60, blocks(from));
  }
}

TEST(Fog, SteeringReadsNoGroundOutOfSight) {
  for (int32_t wall = 0; wall < 12; ++wall) {
    Twins twins(plain(), two_homes);
    std::vector<Id> units;
    // A rank so wide that its middle is out of everyone's sight.
    for (int32_t nth = 0; nth < 2; ++nth) {
      const Point at = tile_centre(30, 50 + nth * 20);
      const Id id = twins.both([&](Realms& world) {
        frontier::Unit unit = frontier::Unit::fresh(world.settings, soldier, 0, tile_centre(60, 60));
        unit.order = frontier::Order::move;
        unit.way.push_back(tile_centre(30, 60));
        unit.way.push_back(unit.goal);
        unit.set_place(at - unit.way[0]);
        return world.put(unit, at, 1);
      });
      units.push_back(id);
    }
    twins.other.build({38 + 2 * wall, 60, 1, 1});
    EXPECT_TRUE(twins.step(140)) << "wall " << wall;
    EXPECT_LE(distance(twins.other.at(units[0]), tile_centre(60, 50)), tiles(1));
  }
}

TEST(Fog, AUnitThatIsBuiltOnFindsNoWayOutThatItCannotSee) {
  Twins twins(plain(), two_homes);
  twins.one.build({50, 50, 21, 21});
  twins.other.build({50, 50, 21, 21});
  twins.other.build({54, 54, 1, 1}, false);
  const Id unit = twins.both([](Realms& world) { return world.place(Point{tiles(61), tiles(61)} - Point{1, 1}); });
  EXPECT_TRUE(twins.step(20));
  EXPECT_LT(twins.other.find(unit)->state.health, twins.other.settings.types[soldier].health);
}

TEST(Fog, AFollowerLosesALeaderWhoIsVeiled) {
  Twins twins(plain(), two_homes);
  const Id follower = twins.both([](Realms& world) { return world.place(tile_centre(50, 60), 1, worker); });
  const Id leader = twins.both([](Realms& world) { return world.place(tile_centre(56, 60), 2, worker); });
  ASSERT_TRUE(twins.step());
  ASSERT_EQ(twins.order(frontier::Follow{{{follower}}, leader}), "");
  twins.veil(leader);
  twins.one.order(Move{{{leader}}, tile_centre(60, 50)}, 2);
  twins.other.order(Move{{{leader}}, tile_centre(60, 70)}, 2);
  EXPECT_TRUE(twins.step(150));
}

TEST(Fog, AVeiledUnitsDeathRewardsNoHeroWhoCannotSeeIt) {
  Twins twins(plain(), two_homes);
  twins.both([](Realms& world) { return world.place(tile_centre(50, 60), 1, seer); });
  frontier::Unit dying = frontier::Unit::fresh(twins.other.settings, worker, 0, tile_centre(55, 60));
  dying.veiled = frontier::veil_ticks;
  const Id victim = twins.other.put(dying, dying.goal, 2);
  ASSERT_TRUE(twins.step(2));
  twins.other.inputs.push_back({{.body = Value::of(frontier::Strike{1000})}, {victim}});
  EXPECT_TRUE(twins.step(10));
  EXPECT_FALSE(twins.other.exists(victim));
}

TEST(Fog, AnUnseenHeroTakesNoExperienceFromAnotherPlayers) {
  Twins twins(plain(), two_homes);
  const Id hero = twins.both([](Realms& world) { return world.place(tile_centre(50, 60), 1, seer); });
  const Id victim =
      twins.both([](Realms& world) { return world.place(tile_centre(56, 60) + Point{200, 0}, 2, worker); });
  twins.other.place(tile_centre(63, 60), 3, seer);
  ASSERT_TRUE(twins.step());
  for (Realms* world : {&twins.one, &twins.other})
    world->inputs.push_back({{.body = Value::of(frontier::Strike{1000})}, {victim}});
  EXPECT_TRUE(twins.step(10));
  EXPECT_GT(twins.other.find(hero)->state.heroics.experience, 0);
}

TEST(Fog, AnUnseenRivalTakesNoCreditForAKill) {
  Twins twins(plain(), two_homes);
  twins.both([](Realms& world) { return world.place(tile_centre(50, 60), 1, worker); });
  const Id victim =
      twins.both([](Realms& world) { return world.place(tile_centre(56, 60) + Point{200, 0}, 2, worker); });
  twins.other.place(tile_centre(61, 60), 3, worker);
  for (Realms* world : {&twins.one, &twins.other}) {
    world->step();
    world->inputs.push_back({{.body = Value::of(frontier::Strike{1000})}, {victim}});
    world->step(10);
    EXPECT_EQ(world->ledger().tally.destroyed, 1);
  }
}

TEST(Fog, APushBetraysNothingOfWhatAStrangerMeansToDo) {
  for (const frontier::Order order : {frontier::Order::move, frontier::Order::gather}) {
    for (const bool walks : {false, true}) {
      Twins twins(plain(), two_homes);
      const Point at = tile_centre(60, 60);
      const auto bound_for = [&](Point goal, frontier::Order doing) {
        frontier::Unit unit = frontier::Unit::fresh(twins.one.settings, worker, 0, goal);
        unit.order = doing;
        unit.set_heading(at_most(goal - at, 40));
        unit.way.push_back(at);
        unit.way.push_back(goal);
        return unit;
      };
      const frontier::Unit resting = frontier::Unit::fresh(twins.one.settings, worker, 0, at);
      const Id own = twins.both([&](Realms& world) {
        return world.put(walks ? bound_for(tile_centre(70, 60), frontier::Order::move) : resting, at, 1);
      });
      twins.one.put(resting, at + Point{60, 0}, 2);
      twins.other.put(bound_for(tile_centre(50, 60), order), at + Point{60, 0}, 2);
      for (Realms* world : {&twins.one, &twins.other}) {
        ASSERT_TRUE(world->run_until(5, [&] { return world->exists(own) && world->at(own) != at; }));
      }
      EXPECT_EQ(twins.one.at(own), twins.other.at(own));
      EXPECT_EQ(twins.one.world.tick(), twins.other.world.tick());
    }
  }
}

TEST(Fog, TheWayIntoACaveBetraysNobodyInItOrInAnother) {
  for (const Point visited : {Point{tiles(60), tiles(60)}, Point{tiles(100), tiles(30)}}) {
    Twins twins(plain(), two_homes);
    const Id cave = twins.both([](Realms& world) { return world.put(frontier::Cave{}, {tiles(60), tiles(60)}, 0); });
    const Id second = twins.both([](Realms& world) { return world.put(frontier::Cave{}, {tiles(100), tiles(30)}, 0); });
    const Id unit = twins.both([](Realms& world) { return world.place(tile_centre(45, 60), 1, worker); });
    const Id stranger = twins.other.place(visited + Point{tiles(2), 0}, 2, worker);
    ASSERT_TRUE(twins.step());
    ASSERT_EQ(twins.other.order(frontier::Enter{{{stranger}}, visited.y == tiles(60) ? cave : second}, 2), "");
    ASSERT_TRUE(twins.step(40));
    ASSERT_GT(twins.other.at(stranger).y, tiles(128));
    twins.other.inputs.push_back({{.body = Value::of(Removal{})}, {stranger}});
    twins.order(Move{{{unit}}, tile_centre(56, 60)});
    ASSERT_TRUE(twins.step(80));
    ASSERT_EQ(twins.order(frontier::Enter{{{unit}}, cave}), "");
    for (Realms* world : {&twins.one, &twins.other})
      ASSERT_TRUE(world->run_until(60, [&] { return world->at(unit).y > tiles(128); }));
    EXPECT_EQ(twins.one.world.tick(), twins.other.world.tick());
    EXPECT_EQ(twins.one.at(unit), twins.other.at(unit));
  }
}

TEST(Fog, AVeiledStrikerIsNeitherNamedNorBlamed) {
  Realms realms(plain(), two_homes);
  frontier::Unit frail = frontier::Unit::fresh(realms.settings, worker, 0, tile_centre(50, 60));
  frail.health = 12;
  const Id victim = realms.put(frail, frail.goal, 1);
  frontier::Unit hidden = frontier::Unit::fresh(realms.settings, seer, 0, tile_centre(54, 60));
  hidden.veiled = frontier::veil_ticks;
  const Id striker = realms.put(hidden, hidden.goal, 2);
  for (int tick = 0; tick < 12; ++tick) {
    realms.step();
    for (const RegionState* region : regions_in(Survey(realms.world))) {
      for (const EntityCopy& entity : region->entity_copies()) {
        if (entity.head().id != victim) continue;
        EXPECT_NE(static_cast<const frontier::Unit*>(state_of(entity.head()))->foe, striker);
      }
    }
  }
  EXPECT_EQ(realms.ledger().tally.units_lost, 1);
  EXPECT_TRUE(realms.ledger().raiders.empty());
}

TEST(Fog, AVeiledUnitDoesNotHoldUpTheCaptureOfAHolySite) {
  Twins twins(plain(), two_homes);
  twins.both([](Realms& world) { return world.put(frontier::HolySite{}, {tiles(60), tiles(60)}, 0); });
  twins.both([](Realms& world) { return world.place(tile_centre(57, 60), 1, worker); });
  frontier::Unit lurker = frontier::Unit::fresh(twins.other.settings, worker, 0, tile_centre(62, 60));
  lurker.veiled = frontier::veil_ticks;
  twins.veil(twins.other.put(lurker, lurker.goal, 2));
  EXPECT_TRUE(twins.step(40));
  EXPECT_EQ(twins.other.told<frontier::SiteChanged>().size(), 1U);
}

TEST(Fog, ASitesPowersAndTheOverviewBetrayNoUnseenFire) {
  Terrain terrain = plain();
  paint(terrain, {68, 57, 3, 6}, Ground::forest);
  Twins twins(terrain, two_homes);
  twins.both([](Realms& world) { return world.put(frontier::HolySite{}, {tiles(60), tiles(60)}, 0); });
  twins.both([](Realms& world) { return world.place(tile_centre(57, 60), 1, worker); });
  repaint(twins.other, {62, 52, 15, 15}, Ground::forest, Ground::ash);
  repaint(twins.other, {32, 32, 15, 15}, Ground::grass, Ground::flood);
  ASSERT_TRUE(twins.step(40));
  EXPECT_EQ(twins.other.ledger().sites.size(), 1U);
  ASSERT_EQ(twins.order(frontier::Review{.at = tile_centre(60, 60)}), "");
  EXPECT_TRUE(twins.step(5));
  EXPECT_EQ(twins.other.told<frontier::Overview>().size(), 1U);
}

TEST(Fog, ARefusedPlotBetraysNothingBeyondTheEdgeOfSight) {
  Twins twins(plain(), two_homes);
  const Id builder = twins.both([](Realms& world) { return world.place(tile_centre(50, 60), 1, worker); });
  twins.other.build({60, 60, 1, 1});
  ASSERT_TRUE(twins.step());
  EXPECT_EQ(twins.order(Build{{{builder}}, "barracks", tile_centre(59, 60)}), "you cannot see there");
  EXPECT_EQ(twins.order(Build{{{builder}}, "barracks", tile_centre(57, 60)}), "");
}

TEST(Fog, ATrainedUnitsPlaceBetraysNoGroundOutOfSight) {
  Twins twins(plain(), two_homes);
  const Id town_hall = twins.one.the("hall");
  // Ground that the hall sees is all built over. Beyond that, only one world's is.
  for (int32_t y = 0; y < 30; ++y) {
    for (int32_t x = 0; x < 30; ++x) {
      if (within(tile_centre(x, y), twins.one.ledger().holdings[0].at, frontier::sight)) twins.one.build({x, y, 1, 1});
    }
  }
  twins.other.build({0, 0, 30, 30});
  for (Realms* world : {&twins.one, &twins.other}) {
    world->inputs.push_back({{.body = Value::of(Removal{})}, world->all("worker", 1)});
    world->step(3);
  }
  ASSERT_EQ(twins.order(frontier::Train{town_hall, "worker"}), "");
  const auto birthplace = [](Realms& world) {
    EXPECT_TRUE(world.run_until(40, [&] { return !world.all("worker", 1).empty(); }));
    return world.find(world.the("worker"))->state.goal;
  };
  EXPECT_EQ(birthplace(twins.one), birthplace(twins.other));
}

TEST(Fog, VeiledStrangersDoNotCrowdAPlayersUnitsOutOfItsOwnFogBank) {
  Twins twins(plain(), two_homes);
  const Id unit = twins.both([](Realms& world) { return world.place(tile_centre(63, 60) + Point{100, 0}, 1, worker); });
  const auto fog = *frontier::number_named(twins.one.settings.spells, "fog");
  const Point mark = tile_centre(60, 60);
  twins.both([&](Realms& world) { return world.put(frontier::Spell::fresh(world.settings, fog, mark), mark, 1); });
  // More than one pulse touches, all nearer to the spell than the unit is, and too far from both to show.
  for (uint32_t nth = 0; nth < frontier::most_units_touched; ++nth) {
    const Point at = mark - Point{tiles(3), static_cast<int32_t>(nth)};
    frontier::Unit lurker = frontier::Unit::fresh(twins.other.settings, worker, 0, at);
    lurker.veiled = frontier::veil_ticks;
    twins.other.put(lurker, at, 2);
  }
  EXPECT_TRUE(twins.step(3));
  EXPECT_GT(twins.other.find(unit)->state.veiled, 0);
}

TEST(Fog, WhereAVisibleEnemyWasSentChangesNothing) {
  Twins twins(plain(), two_homes);
  const Point goal = tile_centre(60, 60);
  const Id unit = twins.both([](Realms& world) { return world.place(tile_centre(50, 60), 1, worker); });
  // It stands in the way. In one world it was last sent to the very same goal.
  for (Realms* world : {&twins.one, &twins.other}) {
    const Point at = tile_centre(55, 60);
    world->put(frontier::Unit::fresh(world->settings, worker, 0, world == &twins.one ? goal : at), at, 2);
  }
  ASSERT_TRUE(twins.step());
  twins.order(Move{{{unit}}, goal});
  EXPECT_TRUE(twins.step(80));
}

}  // namespace
}  // namespace myriad::testing
