#include <gtest/gtest-spi.h>

#include "myriad/maps.h"
#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "sim/game/world_creation.h"
#include "support/realm_worlds.h"
#include "watching.h"

namespace myriad::testing {
namespace {

using namespace frontier;  // NOLINT(google-build-using-namespace)

const std::vector<Point> far_homes = {{tiles(16), tiles(16)}, {tiles(112), tiles(112)}};

// Four standard deviations of a fair coin.
void expect_even(int wins, int trials, const char* what) {
  EXPECT_NEAR(wins, trials / 2.0, 2 * static_cast<int>(floor_sqrt(static_cast<uint64_t>(trials))))
      << what << " of " << trials;
}

// Sides, ids and the tick's parity are each swapped independently. `play` returns whether the left side won, if one
// did.
template <class Play>
void expect_fair(Play play) {
  int decided = 0;
  int first_player = 0;
  int lower_ids = 0;
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    const Player left = 1 + seed % 2;
    const bool left_first = seed / 2 % 2 == 0;
    const std::optional<bool> left_won = play(seed, left, left_first);
    if (!left_won) continue;
    ++decided;
    first_player += *left_won == (left == 1) ? 1 : 0;
    lower_ids += *left_won == left_first ? 1 : 0;
  }
  EXPECT_GT(decided, 300);
  expect_even(first_player, decided, "the first player's wins");
  expect_even(lower_ids, decided, "the lower ids' wins");
}

TEST(Fairness, AnEdgeOfOneInSixIsNoticed) {
  EXPECT_NONFATAL_FAILURE(expect_fair([](uint64_t seed, Player /*left*/, bool left_first) {
                            Random random(seed);
                            return std::optional(random.chance(1, 6) ? left_first : random.chance(1, 2));
                          }),
                          "the lower ids' wins");
}

TEST(Fairness, NeitherTheFirstPlayerNorLowerIdsWinMirroredFights) {
  const Settings settings = *settings_from(realm_balance());
  expect_fair([&](uint64_t seed, Player left, bool left_first) -> std::optional<bool> {
    Field field(plain(64), seed, settings);
    field.step(static_cast<int>(seed / 4 % 4));
    std::array<std::vector<Id>, 2> sides;
    for (const bool is_left : {left_first, !left_first}) {
      Random shape(seed);
      for (int nth = 0; nth < 7; ++nth) {
        // The ranks are half a place out of step, so that most have two foes equally near.
        const Point offset = {tiles(shape.between(1, 2)), tiles(nth - 3) + steps_per_tile / 4};
        const Point at = Point{tiles(32), tiles(16)} + (is_left ? -offset : offset);
        const Unit unit = Unit::fresh(settings, nth % 2 == 0 ? soldier : archer, 0, at);

        sides[is_left ? 0 : 1].push_back(field.put(unit, at, is_left ? left : 3 - left));
      }
    }
    field.step(100);
    const auto health = [&](const std::vector<Id>& side) {
      int total = 0;
      for (const Id id : side) total += field.find(id) != nullptr ? field.find(id)->state.health : 0;
      return total;
    };
    return health(sides[0]) == health(sides[1]) ? std::nullopt : std::optional(health(sides[0]) > health(sides[1]));
  });
}

TEST(Fairness, NeitherWinsTheLastLoadOfADeposit) {
  Balance balance = realm_balance();
  balance.deposits[mine] = {"mine", Resource::gold, 10, 1, 10, 2};
  const Settings settings = *settings_from(balance);
  expect_fair([&](uint64_t seed, Player left, bool left_first) -> std::optional<bool> {
    Field field(plain(64), seed, settings);
    const Id gold = field.put(Deposit::fresh(settings, mine), {tiles(32), tiles(16)}, 0);
    std::array<Id, 2> workers{};
    for (const bool is_left : {left_first, !left_first})
      workers[is_left ? 0 : 1] = field.place({tiles(is_left ? 30 : 34), tiles(16)}, is_left ? left : 3 - left, worker);
    field.step(4 + static_cast<int>(seed / 4 % 2));
    for (const Player player : {1U, 2U}) field.order(Gather{{{workers[player == left ? 0 : 1]}}, gold}, player);
    field.step(16);
    const bool left_has_it = field.find(workers[0])->state.errand.load == 10;
    EXPECT_NE(left_has_it, field.find(workers[1])->state.errand.load == 10);
    return left_has_it;
  });
}

TEST(Weapons, AnArrowTakesTimeAndOutlivesItsArcher) {
  Realms realms(plain(), far_homes);
  const Id bowman = realms.place(tile_centre(60, 60), 1, archer);
  const Id target = realms.place(tile_centre(65, 60), 2, worker);
  ASSERT_TRUE(realms.run_until(10, [&] { return realms.exists(bowman) && realms.look(bowman).striking; }));
  realms.inputs.push_back({{.body = Value::of(Removal{})}, {bowman}});
  realms.step(3);
  EXPECT_EQ(realms.look(target).health, 60);
  realms.step();
  EXPECT_EQ(realms.look(target).health, 52);
}

TEST(Weapons, ABoulderHurtsAllEnemiesWhereItLandsAndBuildingsMost) {
  Realms realms(plain(), far_homes);
  const Id hut = realms.raise(house, {tiles(66), tiles(60)}, 2);
  const Id engine = realms.place(tile_centre(60, 60), 1, catapult);
  ASSERT_TRUE(realms.run_until(10, [&] { return realms.exists(engine) && realms.look(engine).striking; }));
  const Id friendly = realms.place({tiles(66), tiles(61) + 10}, 1, seer);
  EXPECT_TRUE(realms.run_until(20, [&] { return !realms.exists(hut); })) << "one stone does 120 to its 100";
  EXPECT_EQ(realms.look(friendly).health, realms.look(friendly).most_health);
  realms.step(4);
  EXPECT_EQ(realms.ledger(1).tally.destroyed, 1);
}

TEST(Weapons, TowersShootAndAnArmyBreaksThroughAWall) {
  Realms realms(walled({{64, 0, 1, 58}, {64, 62, 1, 66}}), far_homes);
  for (int32_t y = 58; y < 62; ++y) realms.raise(wall, tile_centre(64, y), 2);
  const Id keep = realms.raise(tower, {tiles(68), tiles(60)}, 2);
  const std::vector<Id> army = realms.place_block(50, 58, 3, 9);
  realms.step(4);
  realms.order(AttackMove{{army}, tile_centre(75, 60)});
  EXPECT_TRUE(realms.run_until(600, [&] { return !realms.exists(keep); }));
  EXPECT_TRUE(std::ranges::any_of(army, [&](Id id) { return realms.exists(id) && realms.look(id).health < 160; }));
}

TEST(Heroes, TheySpendManaGainLevelsAndComeBackWithThem) {
  Realms realms(plain(), far_homes);
  const Id school = realms.raise(barracks, tile_centre(24, 24));
  realms.step(4);
  realms.order(Train{school, "seer"});
  realms.step(25);
  EXPECT_EQ(realms.order(Train{school, "seer"}), "you already have your seer");
  const Id hero = realms.the("seer");
  EXPECT_EQ(realms.order(Cast{{{hero}}, "spring", realms.at(hero)}), "spring needs level 2");

  const Point mark = tile_centre(40, 30);
  const std::vector<Id> victims = realms.place_block(40, 30, 2, 4, 2, worker);
  ASSERT_EQ(realms.order(Cast{{{hero}}, "fireball", mark}), "");
  ASSERT_TRUE(realms.run_until(80, [&] { return realms.look(hero).details[0] <= 60; }));
  ASSERT_TRUE(realms.run_until(30, [&] { return realms.look(victims[3]).health <= 5; }));
  ASSERT_TRUE(realms.run_until(200, [&] { return realms.look(hero).variant == 2; }));
  EXPECT_EQ(realms.look(hero).most_health, 330);

  const int32_t experience = realms.look(hero).details[2];
  realms.inputs.push_back({{.body = Value::of(Removal{})}, {hero}});
  realms.step(4);
  ASSERT_EQ(realms.order(Train{school, "seer"}), "");
  realms.step(25);
  EXPECT_EQ(realms.look(realms.the("seer")).details[2], experience);
}

class Powers : public ::testing::Test {
 protected:
  static Terrain land() {
    MapBuilder builder({128, 128});
    builder.rectangle({66, 0, 6, 128}, Tile(Ground::water));
    builder.rectangle({52, 54, 3, 3}, Tile(Ground::forest));
    return builder.build().terrain;
  }
  void SetUp() override {
    site = realms.put(HolySite{}, {tiles(60), tiles(60)}, 0);
    keeper = realms.place(tile_centre(62, 60), 1, worker);
    realms.step(25);
  }
  Ground ground(int32_t x, int32_t y) const { return realms.world.terrain().tile(x, y).ground(); }

  Realms realms{land(), far_homes};
  Id site = Id::none;
  Id keeper = Id::none;
};

TEST_F(Powers, ASiteGrantsWhatItsLandAllowsUntilItIsTaken) {
  EXPECT_EQ(realms.look(site).banner, 1U);
  EXPECT_EQ(realms.order(Invoke{"lightning", tile_centre(60, 64)}), "none of your holy sites grants lightning");
  EXPECT_EQ(realms.order(Invoke{"burn", tile_centre(90, 90)}), "you cannot see there");
  ASSERT_EQ(realms.order(Invoke{"burn", tile_centre(55, 56)}), "");
  realms.step(6);
  EXPECT_EQ(ground(54, 56), Ground::ash);
  EXPECT_EQ(realms.order(Invoke{"burn", tile_centre(55, 56)}), "burn is ready in 4 s");

  realms.place(tile_centre(58, 60), 2, worker);
  realms.step(60);
  EXPECT_EQ(realms.look(site).banner, 1U) << "it is contested";
  realms.order(Move{{{keeper}}, tile_centre(60, 80)});
  realms.step(60);
  EXPECT_EQ(realms.look(site).banner, 2U);
  EXPECT_TRUE(realms.ledger(1).sites.empty());
}

TEST_F(Powers, IceCanBeCrossedUntilItThawsAndAFloodLeavesMud) {
  ASSERT_EQ(realms.order(Invoke{"freeze", tile_centre(68, 60)}), "");
  ASSERT_EQ(realms.order(Invoke{"flood", tile_centre(58, 66)}), "");
  realms.step(6);
  EXPECT_TRUE(realms.world.terrain().blocked(58, 66));
  realms.order(Move{{{keeper}}, tile_centre(76, 60)});
  realms.step(170);
  EXPECT_EQ(tile_of(realms.at(keeper).x), 76);
  EXPECT_EQ(ground(68, 60), Ground::water);
  EXPECT_EQ(ground(58, 66), Ground::mud);
}

TEST_F(Powers, AFogBankHidesUnitsFromEyesAndArrows) {
  ASSERT_EQ(realms.order(Invoke{"fog", realms.at(keeper)}), "");
  realms.step(6);
  const Id bowman = realms.place(realms.at(keeper) + Point{0, tiles(5)}, 2, archer);
  realms.step(30);
  EXPECT_EQ(realms.look(keeper).health, 60);
  EXPECT_EQ(realms.order(Attack{{{bowman}}, keeper}, 2), "you cannot see " + std::to_string(raw(keeper)));
  EXPECT_TRUE(realms.run_until(60, [&] { return realms.look(keeper).health < 60; }));
}

Standing::Fate fate(const Simulation& world, Player player) {
  return world.game().standing(Survey(world), player).fate;
}

TEST(Matches, AComputerPlayerBuildsUpAndConquersAnIdleOne) {
  const std::unique_ptr<Simulation> world = match({{{}, {}}});
  while (fate(*world, 1) == Standing::Fate::playing && world->tick() < 6000)
    world->advance(scripted_inputs(Survey(*world), [](Player player) { return player == 2; }));
  EXPECT_EQ(fate(*world, 1), Standing::Fate::won);
  EXPECT_EQ(fate(*world, 2), Standing::Fate::lost);
  EXPECT_GT(Survey(*world).service<Ledger>(1)->tally.built, 2);
}

TEST(Matches, ATeamWinsByHoldingMostHolySites) {
  const std::unique_ptr<Simulation> world = match({{{1}, {2}, {1}}, "holy_sites"}, 3);
  EXPECT_EQ(Survey(*world).settings<Settings>().holy_sites.size() % 2, 1U);
  while (fate(*world, 1) == Standing::Fate::playing && world->tick() < 6000)
    world->advance(scripted_inputs(Survey(*world), [](Player player) { return player == 2; }));
  EXPECT_EQ(fate(*world, 3), Standing::Fate::won);
  EXPECT_EQ(fate(*world, 2), Standing::Fate::lost);
  EXPECT_FALSE(Survey(*world).service<Ledger>(2)->defeated);
}

TEST(Matches, AMapsMarkersPlaceStartsDepositsAndSites) {
  MapBuilder builder({96, 96});
  builder.mark({"start", "", tile_centre(20, 20)}).mark({"start", "", tile_centre(70, 70)});
  builder.mark({"resource", "gold", tile_centre(28, 20), {{"amount", "77"}}})
      .mark({"resource", "", tile_centre(62, 70)});
  builder.mark({"holy_site", "", tile_centre(48, 48)});
  const std::unique_ptr<Simulation> world = match({{{}, {}}}, 1, builder.build());
  for (int tick = 0; tick < 8; ++tick) world->advance();
  const Survey survey(*world);
  std::multiset<std::pair<std::string_view, int32_t>> wild;
  for (const Found found : survey.seen_by(0)) wild.emplace(survey.look(found).kind, survey.look(found).health);
  EXPECT_EQ(wild.count({"mine", 77}) + wild.count({"grove", 5000}) + wild.count({"holy_site", 0}), 3U);
  EXPECT_EQ(wild.count({"orchard", 5000}), 0U);
  EXPECT_EQ(survey.service<Ledger>(2)->home, tile_centre(70, 70));

  builder.mark({"resource", "", tile_centre(5, 6), {{"amount", "lots"}}});
  EXPECT_EQ(create_world(game(), {"match", {}, 1, builder.build(), Value::of(realm_balance())}).error(),
            "--map: the resource at tile 5, 6 has an amount that is not a whole number from 1 to 1000000");
}

TEST(Matches, EveryStartGetsTheSameOnAnyLand) {
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    const std::unique_ptr<Simulation> world = match({std::vector<MatchSeat>(2 * seed)}, seed);
    for (int tick = 0; tick < 8; ++tick) world->advance();
    const Survey survey(*world);
    for (const Point home : survey.settings<Settings>().homes) {
      std::multiset<std::string_view> near;
      for (const Found found : survey.in_circle(home, tiles(12))) near.insert(survey.look(found).kind);
      EXPECT_EQ(near, (std::multiset<std::string_view>{"hall", "worker", "worker", "worker", "worker", "orchard",
                                                       "grove", "mine"}))
          << "seed " << seed;
    }
    EXPECT_EQ(check_command(survey, 1, Value::of(Ally{Id{2}})).error(), "the teams of a match are fixed");
    EXPECT_EQ(check_command(survey, 1, Value::of(Raid{})).error(), "raids are for the mission");
  }
}

}  // namespace
}  // namespace myriad::testing
