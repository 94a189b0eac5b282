#include "sim/query/region_lookup.h"
#include "support/random_realms.h"
#include "support/seeds.h"
#include "watching.h"

namespace myriad::testing {
namespace {

using namespace frontier;  // NOLINT(google-build-using-namespace)

constexpr Point first_home = {tiles(40), tiles(40)};

// In deposits, on workers' backs, in the post and in ledgers.
int64_t goods_in(const Simulation& world) {
  const Survey survey(world);
  int64_t total = 0;
  for (const RegionState* region : regions_in(survey)) {
    Survey::each_in(*region, [&](Found found) {
      if (const auto* deposit = survey.find<Deposit>(found.head->id)) total += deposit->state.amount;
      if (const auto* unit = survey.find<Unit>(found.head->id)) total += unit->state.errand.load;
    });
    for (const Table& table : region->tables) {
      for (const NearMessage& note : table.near_messages)
        total += note.body.as<Load>() != nullptr ? note.body.as<Load>()->amount : 0;
    }
  }
  for (const auto& due : world.globals().far_messages) {
    for (const FarMessage& far_message : due.second)
      total += far_message.body.as<Load>() != nullptr ? far_message.body.as<Load>()->amount : 0;
  }
  for (Player player = 1; survey.service<Ledger>(player) != nullptr; ++player) {
    for (const Resource resource : resources) total += survey.service<Ledger>(player)->goods[resource];
  }
  return total;
}

TEST(Economy, ANewRealmHasAHallWorkersAndOneOfEachDeposit) {
  const Realms realms(plain(), {first_home});
  EXPECT_EQ(realms.all("hall", 1).size(), 1U);
  EXPECT_EQ(realms.all("worker", 1).size(), 4U);
  for (const char* deposit : {"orchard", "grove", "mine"}) EXPECT_EQ(realms.all(deposit, 0).size(), 1U) << deposit;
  EXPECT_TRUE(realms.world.terrain().blocked(41, 41));
  const Treasury treasury = *brief(Survey(realms.world), 1).at(0).as<Treasury>();
  EXPECT_EQ(treasury.goods.food, 500);
  EXPECT_EQ(treasury.supply, 4);
  EXPECT_EQ(treasury.most_supply, 10);
}

TEST(Economy, GoodsAreConservedWhateverGatherersAreTold) {
  for (uint64_t seed = 1; seed <= seeds(3); ++seed) {
    Realms realms(plain(), {first_home, first_home + Point{0, tiles(16)}}, seed);
    Random random(seed);
    for (const Player player : {1U, 2U}) realms.order(Ally{Id{3 - player}}, player);
    realms.step(6);
    const int64_t before = goods_in(realms.world);
    for (int tick = 0; tick < 1200; ++tick) {
      const Player player = 1 + random.below(2);
      const Command one = {{realms.all("worker", player).at(random.below(4))}, random.chance(1, 4)};
      const std::vector<Id> deposits = realms.all(realms.settings.deposits[random.below(3)].name, 0);
      if (random.chance(1, 12)) realms.order(Gather{one, deposits.at(random.below(2))}, player);
      if (random.chance(1, 100)) realms.order(Stop{one}, player);
      realms.step();
      ASSERT_EQ(goods_in(realms.world), before) << "seed " << seed << ", tick " << tick;
    }
    EXPECT_GT(realms.ledger(1).tally.gathered, 200);
  }
}

TEST(Economy, ThirtyWorkersOnOneMineKeepItFullAndAllGetATurn) {
  Realms realms(plain(), {first_home});
  const Id gold = realms.the("mine", 0);
  const std::vector<Id> workers = realms.place_block(36, 45, 10, 30, 1, worker);
  ASSERT_EQ(realms.order(Gather{{workers}, gold}), "");
  realms.step(150);
  std::set<Id> served;
  for (int minute = 0; minute < 4; ++minute) {
    const int64_t before = realms.ledger().tally.gathered;
    for (int tick = 0; tick < 500; ++tick, realms.step()) {
      ASSERT_LE(realms.state<Deposit>(gold)->shifts.size(), 3U);
      for (const Shift& shift : realms.state<Deposit>(gold)->shifts) served.insert(shift.worker);
    }
    // Three places, each paying 10 after 15 ticks and the 2 that a lottery takes.
    EXPECT_GE(realms.ledger().tally.gathered - before, 500 / 17 * 30 * 9 / 10) << "minute " << minute;
  }
  EXPECT_GE(served.size(), 29U);
}

TEST(Economy, ADepotDownANarrowLaneKeepsItsRate) {
  Balance balance = realm_balance();
  balance.deposits[orchard] = {"orchard", Resource::food, 100'000, 8, 10, 5, 0};
  balance.deposits[grove].at_home = balance.deposits[mine].at_home = 0;
  balance.realm.units = {};
  // The hall fills a pocket whose one way in is a tile wide and six long.
  Realms realms(walled({{36, 36, 8, 2}, {36, 38, 2, 10}, {42, 38, 2, 10}, {38, 42, 2, 6}, {41, 42, 1, 6}}),
                {first_home}, 1, balance);
  const Id food = realms.put(Deposit::fresh(realms.settings, orchard), {tiles(50), tiles(56)}, 0);
  const std::vector<Id> workers = realms.place_block(44, 52, 4, 16, 1, worker);
  ASSERT_EQ(realms.order(Gather{{workers}, food}), "");
  realms.step(400);
  std::vector<int64_t> rates;
  for (int period = 0; period < 4; ++period) {
    const int64_t before = realms.ledger().tally.gathered;
    realms.step(800);
    rates.push_back(realms.ledger().tally.gathered - before);
  }
  // The round trip is 36 tiles, or 150 ticks.
  EXPECT_GE(std::ranges::min(rates), 16 * 10 * 800 / 200);
  for (const Id id : workers) EXPECT_EQ(realms.find(id)->state.order, Order::gather);
}

TEST(Economy, TheNearDepotWinsHoweverFarTheOtherIs) {
  for (int32_t power = 7; power <= 20; ++power) {
    Realms realms(plain(max_world_tiles), {first_home});
    const int32_t far = std::min((1 << power) + 66, max_world_tiles - 4);
    realms.raise(hall, {tiles(far), tiles(power % 2 == 0 ? far : 40)});
    const Id food = realms.put(Deposit::fresh(realms.settings, orchard), {tiles(66), tiles(40)}, 0);
    const Id gatherer = realms.place(tile_centre(64, 40), 1, worker);
    realms.step(4);
    ASSERT_EQ(realms.order(Gather{{{gatherer}}, food}), "");
    EXPECT_TRUE(realms.run_until(200, [&] { return realms.ledger().tally.gathered > 0; })) << "2^" << power;
  }
}

TEST(Economy, ASpentDepositSendsItsWorkersOnAndGrowsBack) {
  Realms realms(plain(), {first_home});
  Deposit nearly_spent = Deposit::fresh(realms.settings, grove);
  nearly_spent.amount = 15;
  const Id first = realms.put(nearly_spent, {tiles(38), tiles(47)}, 0);
  const Id second = realms.put(Deposit::fresh(realms.settings, grove), {tiles(42), tiles(48)}, 0);
  realms.step(4);
  realms.order(Gather{{{realms.the("worker")}}, first});
  ASSERT_TRUE(realms.run_until(300, [&] { return realms.state<Deposit>(first)->amount == 0; }));
  EXPECT_TRUE(realms.run_until(90, [&] { return realms.state<Deposit>(second)->amount < 5000; }));
  EXPECT_TRUE(realms.run_until(101, [&] { return realms.state<Deposit>(first)->amount == 5000; }));
}

TEST(Construction, WorkersRaiseWhatIsPaidForOneAfterAnother) {
  Realms realms(plain(), {first_home});
  const std::vector<Id> builders = realms.all("worker", 1);
  EXPECT_EQ(realms.order(Build{{builders}, "tower", {tiles(46), tiles(46)}}), "a tower needs a barracks first");
  EXPECT_EQ(realms.order(Build{{builders}, "house", first_home}), "the ground there is not clear");
  EXPECT_EQ(realms.order(Build{{builders}, "house", {tiles(100), tiles(100)}}), "you cannot see there");
  ASSERT_EQ(realms.order(Build{{builders}, "house", {tiles(46), tiles(46)}}), "");
  ASSERT_EQ(realms.order(Build{{builders, true}, "barracks", {tiles(35), tiles(46)}}), "");
  realms.step(6);
  EXPECT_EQ(realms.ledger().goods.wood, 360);
  EXPECT_EQ(realms.ledger().most_supply(realms.settings), 10);
  EXPECT_TRUE(realms.run_until(250, [&] { return realms.told<Finished>().size() == 2; }));
  EXPECT_EQ(realms.ledger().most_supply(realms.settings), 20);
  EXPECT_EQ(realms.look(realms.the("house")).health, 100);

  realms.order(Demolish{realms.the("house")});
  realms.step(6);
  EXPECT_FALSE(realms.world.terrain().blocked(46, 46));
  EXPECT_EQ(realms.ledger().most_supply(realms.settings), 10);
}

TEST(Construction, OfTwoClaimsToOnePlotALotteryGrantsOneAndRefundsTheOther) {
  int first_won = 0;
  for (uint64_t seed = 1; seed <= 24; ++seed) {
    Realms realms(plain(), {first_home, first_home + Point{0, tiles(16)}}, seed);
    for (const Player player : {1U, 2U}) {
      const Point at = {tiles(45 + static_cast<int32_t>(player)), tiles(47)};
      realms.place(at + Point{tiles(4), 0}, player, worker);
      realms.step();
    }
    for (const Player player : {1U, 2U})
      ASSERT_EQ(
          realms.order(
              Build{{realms.all("worker", player)}, "house", {tiles(45 + static_cast<int32_t>(player)), tiles(47)}},
              player),
          "");
    realms.step(8);
    const bool won = !realms.all("house", 1).empty();
    ASSERT_NE(won, !realms.all("house", 2).empty());
    EXPECT_EQ(realms.ledger(won ? 2 : 1).goods.wood, 500);
    EXPECT_EQ(realms.told<Denied>(won ? 2 : 1).size(), 1U);
    first_won += won ? 1 : 0;
  }
  EXPECT_NEAR(first_won, 12, 8);
}

TEST(Construction, ABuilderTakesTheLongWayToAWalledInSiteOrSaysThatThereIsNone) {
  for (const int32_t thickness : {1, 3}) {
    Terrain terrain = walled({{0, 52, 90, 4}, {39 - thickness, 57 - thickness, 2 + 2 * thickness, 2 + 2 * thickness}});
    terrain.set_built({39, 57, 2, 2}, false);
    Realms realms(terrain, {first_home});
    const Id builder = realms.place(tile_centre(40, 51), 1, worker);
    realms.step();
    ASSERT_EQ(realms.order(Build{{{builder}}, "house", {tiles(40), tiles(58)}}), "");
    realms.step(10);
    ASSERT_TRUE(realms.run_until(1500, [&] { return realms.find(builder)->state.order == Order::none; }));
    realms.step(3);
    EXPECT_EQ(realms.told<Finished>().size(), thickness == 1 ? 1U : 0U);
    EXPECT_EQ(realms.told<Unreachable>().size(), thickness == 1 ? 0U : 1U);
  }
}

TEST(Production, AQueueIsPaidForAtOnceBoundedBySupplyAndRefundedWhenCancelled) {
  Realms realms(plain(), {first_home});
  const Id home = realms.the("hall");
  realms.order(Rally{home, Survey(realms.world).find(realms.the("mine", 0)).head->at});
  EXPECT_EQ(realms.order(Train{home, "soldier"}), "a hall cannot make soldier");
  EXPECT_EQ(realms.order(Train{home, "worker"}, 2), "you have no realm");
  for (int nth = 0; nth < 6; ++nth) realms.order(Train{home, "worker"});
  realms.step();
  EXPECT_EQ(realms.told<Denied>().at(0).reason, "the queue is full: it holds 5");
  EXPECT_EQ(realms.ledger().goods.food, 250);
  realms.order(Cancel{home, 0});
  realms.step(90);
  EXPECT_EQ(realms.ledger().goods.food, 300);
  EXPECT_EQ(realms.all("worker", 1).size(), 8U);
  EXPECT_TRUE(realms.run_until(100, [&] { return realms.ledger().goods.gold > 200; })) << "they rally to the mine";

  for (int nth = 0; nth < 2; ++nth) realms.order(Train{home, "worker"});
  realms.step();
  EXPECT_EQ(realms.order(Train{home, "worker"}), "not enough supply: build more houses");
}

TEST(Production, UpgradesComeInOrderAndReachEveryUnit) {
  Realms realms(plain(), {first_home, {tiles(100), tiles(100)}});
  const Id school = realms.raise(barracks, tile_centre(46, 47));
  realms.step(4);
  EXPECT_EQ(realms.order(Train{school, "plate"}), "plate needs iron first");
  ASSERT_EQ(realms.order(Train{school, "iron"}), "");
  realms.step(34);
  EXPECT_EQ(realms.order(Train{school, "iron"}), "iron is already studied or being studied");
  realms.place(tile_centre(70, 70), 1, soldier);
  const Id victim = realms.place(tile_centre(71, 70), 2, soldier);
  ASSERT_TRUE(realms.run_until(20, [&] { return realms.exists(victim) && realms.look(victim).health < 160; }));
  EXPECT_EQ(realms.look(victim).health, 160 - 10 - 5);
}

TEST(Production, LedgersAgreeWithTheWorldAfterRandomPlay) {
  for (uint64_t seed = 1; seed <= seeds(3); ++seed) {
    RandomRealms realms(seed);
    for (int tick = 0; tick < 560; ++tick, realms.step()) realms.act();
    const Survey survey(realms.world);
    // With nothing in the post, no building's news is still on its way.
    ASSERT_TRUE(realms.run_until(400, [&] {
      return std::ranges::none_of(realms.world.globals().far_messages, [](const auto& due) {
        return std::ranges::any_of(due.second, [](const FarMessage& far_message) {
          return far_message.body.as<Razed>() != nullptr || far_message.body.as<Stands>() != nullptr ||
                 far_message.body.as<Building>() != nullptr;
        });
      });
    }));
    for (Player player = 1; player <= 3; ++player) {
      std::set<Id> standing;
      survey.each_owned<Building>(player, [&](const Entity<Building>& building) {
        standing.insert(building.id);
        EXPECT_TRUE(!building.state.staked || realms.ledger(player).holding(building.id) != nullptr);
      });
      for (const Holding& holding : realms.ledger(player).holdings)
        EXPECT_TRUE(standing.contains(holding.id)) << "seed " << seed;
      EXPECT_FALSE(first_fault(type_of<Ledger>(), &realms.ledger(player)));
    }
  }
}

}  // namespace
}  // namespace myriad::testing
