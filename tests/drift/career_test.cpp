#include "sim/game/command_checks.h"
#include "sim/game/world_creation.h"
#include "sim/query/region_lookup.h"
#include "sim/save/save.h"
#include "support/drift_career.h"

namespace myriad::testing {
namespace {

using drift::Duty;
using drift::Order;
using drift::Phase;

TEST(Career, ANewcomerHasOneStartHoweverOftenTheyLogIn) {
  Career career;
  career.inputs = *welcome_player(Survey(*career.world), Career::player);
  career.run(5);
  EXPECT_EQ(career.company().ships.size(), 2U);
  EXPECT_EQ(career.company().credits, 500);
  EXPECT_EQ(career.flown().phase, Phase::flying);
  EXPECT_EQ(career.site_of(career.company().flying), port);
}

TEST(Career, ControlsMoveTheShipAndLapseWhenNoMoreCome) {
  Career career;
  const auto speed = [&] {
    const Sky sky(Survey(*career.world).settings<drift::Settings>().celestials, 30, career.world->tick());
    return distance(career.flown().body.velocity, sky.frame(career.flown().body.frame).velocity);
  };
  EXPECT_EQ(career.command(drift::Dock{}), "the station is too far away");
  career.command(drift::Steer{{.surge = -100}});
  career.run(40);
  EXPECT_GT(speed(), drift::metres_a_second(65));
  career.run(100);
  EXPECT_LT(speed(), drift::metres_a_second(1));
}

TEST(Career, AnAbsentPlayersIdleShipsCostNothingAndComeBackWhereTheyWere) {
  Career career;
  const auto spot = [&] {
    const Sky sky(Survey(*career.world).settings<drift::Settings>().celestials, 30, career.world->tick());
    return drift::Spot::of(career.flown().body, sky);
  };
  const drift::Spot before = spot();
  const auto is_stepped = [&](Id ship) {
    return std::ranges::count(career.world->stepped_regions(), career.world->regions().directory().find(ship)) != 0;
  };
  for (int minute = 0; minute < 3; ++minute) {
    career.run(drift::seconds(60));
    ASSERT_FALSE(career.flown().laid_up) << "its player is connected";
    career.inputs = attend_player(Survey(*career.world), Career::player);
  }
  career.run(drift::seconds(155));
  career.inputs.push_back({{.body = Value::of(drift::Hail{})}, {career.company().flying}});
  career.run(10);
  for (const Id ship : career.company().ships) {
    EXPECT_TRUE(Survey(*career.world).look(Survey(*career.world).find(ship)).veiled);
    EXPECT_FALSE(is_stepped(ship));
  }

  career.inputs = *welcome_player(Survey(*career.world), Career::player);
  career.run(1);
  EXPECT_EQ(spot().frame, before.frame);
  EXPECT_LT(distance(spot().offset, before.offset), metres(1));
  EXPECT_TRUE(career.flown().body.solid);
  EXPECT_EQ(Survey(*career.world).find<drift::Ship>(career.company().ships[1])->state.phase, Phase::docked);
  EXPECT_TRUE(career.dock());
}

TEST(Career, AShipWithOrdersIsNeverLaidUp) {
  Career career;
  ASSERT_EQ(career.command(Order{{career.company().flying}, Duty::patrol}), "");
  career.run(drift::seconds(160));
  EXPECT_FALSE(career.flown().laid_up);
}

TEST(Career, AMinerHaulsFromAnotherSiteWithNobodyWatching) {
  Career career;
  const Id ship = career.company().ships[1];
  for (const Player faction : {1, 2})
    career.inputs.push_back({{.body = Value::of(Removal{})}, {service_id<drift::Company>(faction)}});
  career.inputs.push_back({{.body = Value::of(Removal{})}, career.company(2).ships});
  ASSERT_EQ(career.command(Order{{ship}, Duty::mine, Id::none, belt}), "");
  ASSERT_TRUE(career.within_seconds(
      90, [&] { return !career.company().stores.empty() && career.company().stores[0].amount >= 60; }));
  EXPECT_EQ(career.company().stores[0].site, port);
  EXPECT_EQ(career.command(drift::SellStores{port, 0}), "");
  EXPECT_GT(career.company().credits, 500 + 60 * 10) << "the port needs iron";
  EXPECT_EQ(career.command(drift::SellStores{port, 0}), "you have none of that in store there");
}

TEST(Career, TradeIsBoundByCreditsAndHoldAndARoundTripLoses) {
  Career career;
  EXPECT_EQ(career.command(drift::Trade{1, 5}), "dock at a station first");
  ASSERT_TRUE(career.dock());
  EXPECT_EQ(career.command(drift::Trade{1, 1000}), "");
  EXPECT_EQ(career.flown().carried(1), 20);
  EXPECT_EQ(career.company().credits, 500 - 20 * 15);
  EXPECT_EQ(career.command(drift::Trade{0, 1}), "the hold is full");
  EXPECT_EQ(career.command(drift::Trade{7, 1}), "good: found 7, expected 0 to 1");
  EXPECT_EQ(career.command(drift::BuyShip{skiff}), "a skiff costs 300 credits, and you have 200");
  EXPECT_EQ(career.command(drift::Trade{1, -1000}), "");
  EXPECT_EQ(career.flown().load(), 0);
  EXPECT_EQ(career.company().credits, 200 + 20 * 12);
}

TEST(Career, AFloodOfPurchasesIsKeptWhereItWasBought) {
  drift::Balance balance = drift_balance();
  balance.start.credits = 1'000'000;
  Career career(std::move(*create_world(drift::game(), {.balance = Value::of(balance)})));
  ASSERT_TRUE(career.dock());
  const std::vector<Input> one = *check_command(Survey(*career.world), Career::player, Value::of(drift::Trade{1, 20}));
  career.inputs.assign(80, one.front());
  career.command(Order{{career.company().flying}, Duty::undock});
  EXPECT_EQ(career.flown().carried(1), 20);
  ASSERT_EQ(career.company().stores.size(), 1U);
  EXPECT_EQ(career.company().stores[0].amount, 79 * 20);
}

TEST(Career, ADeletedPlayerIsNotRescued) {
  Career career;
  std::vector<Id> everything = career.company().ships;
  everything.push_back(service_id<drift::Company>(Career::player));
  career.inputs.push_back({{.body = Value::of(Removal{})}, everything});
  career.run(120);
  EXPECT_TRUE(regions_held_by(Survey(*career.world), Career::player).empty());
}

TEST(Career, TwoPurchasesOnOneTickCannotSpendTheSameCredits) {
  Career career;
  ASSERT_TRUE(career.dock());
  career.inputs = *check_command(Survey(*career.world), Career::player, Value::of(drift::BuyShip{skiff}));
  EXPECT_EQ(career.command(drift::BuyShip{skiff}), "");
  EXPECT_EQ(career.company().credits, 200);
  ASSERT_EQ(career.company().ships.size(), 3U);
  EXPECT_EQ(career.command(drift::Board{career.company().ships[2]}), "");
  EXPECT_EQ(career.company().flying, career.company().ships[2]);
}

TEST(Career, AnEscortFollowsItsLeaderThroughCruiseAndStopsWhenItIsGone) {
  Career career;
  const Id leader = career.company().ships[0];
  const Id escort = career.company().ships[1];
  career.inputs.push_back({{.body = Value::of(Removal{})}, career.company(2).ships});
  ASSERT_EQ(career.command(Order{{escort}, Duty::escort, leader}), "");
  ASSERT_EQ(career.command(Order{{leader}, Duty::travel, Id::none, belt}), "");
  EXPECT_TRUE(career.within_seconds(30, [&] {
    return career.site_of(escort) == belt &&
           within(career.ship(escort).body.at, career.ship(leader).body.at, metres(400));
  }));
  career.inputs.push_back({{.body = Value::of(Removal{})}, {leader}});
  EXPECT_TRUE(career.within_seconds(3, [&] { return career.ship(escort).orders.duty == Duty::hold; }));
}

TEST(Career, OrdersThatCannotBeCarriedOutAreRefusedWithAReason) {
  Career career;
  const Id own = career.company().flying;
  const Id far_raider = career.company(2).ships[0];
  EXPECT_EQ(career.command(Order{{own}, Duty::dock, Id::none, belt}), "Belt has no station");
  EXPECT_EQ(career.command(Order{{own}, Duty::travel, Id::none, 9}), "site: found 9, expected 0 to 1");
  EXPECT_EQ(career.command(Order{{own}, Duty::escort, own}), "a ship cannot be its own subject");
  EXPECT_EQ(career.command(Order{{own}, Duty::attack, far_raider}),
            "you cannot see " + std::to_string(raw(far_raider)));
  EXPECT_EQ(career.command(Order{{far_raider}, Duty::hold}),
            "ship " + std::to_string(raw(far_raider)) + " is not yours");
}

TEST(Career, APlayerWhoLosesEveryShipIsGivenAnother) {
  Career career;
  const Id first = career.company().flying;
  career.inputs.push_back({{.body = Value::of(Removal{})}, career.company().ships});
  career.run(10);
  EXPECT_EQ(career.command(drift::Steer{}), "you have no ship to fly just now");
  career.run(100);
  EXPECT_EQ(career.company().ships.size(), 1U);
  EXPECT_NE(career.company().flying, first);
  EXPECT_EQ(career.flown().hull, skiff);
}

TEST(Holds, ACarrierTakesWhatFitsThroughCruiseAndSpillsItWhenLost) {
  Career career;
  career.inputs.push_back({{.body = Value::of(Removal{})}, career.company(2).ships});
  ASSERT_TRUE(career.dock());
  ASSERT_EQ(career.command(drift::BuyShip{carrier}), "");
  const std::vector<Id> ships = career.company().ships;
  const auto holder_of = [&](Id id) { return Survey(*career.world).holder_of(id); };
  ASSERT_EQ(career.command(Order{{ships[2]}, Duty::undock}), "");
  EXPECT_EQ(career.command(Order{{ships[1]}, Duty::dock, ships[0]}), "only a carrier of your own can be docked with");
  ASSERT_EQ(career.command(Order{{ships[0]}, Duty::dock, ships[2]}), "");
  ASSERT_TRUE(career.within_seconds(40, [&] { return holder_of(ships[0]) == ships[2]; }));
  career.run(5);
  EXPECT_EQ(career.company().flying, ships[2]);
  EXPECT_EQ(career.flown().load(), 12);
  EXPECT_EQ(career.command(Order{{ships[1]}, Duty::dock, ships[2]}), "there is no room in the hold");

  ASSERT_EQ(career.command(Order{{ships[0]}, Duty::approach, ships[2]}), "");
  EXPECT_EQ(career.ship(ships[0]).orders.duty, Duty::approach) << "the order outlasts the launch";
  ASSERT_EQ(career.command(Order{{ships[1]}, Duty::escort, ships[0]}), "");
  ASSERT_EQ(career.command(Order{{ships[0]}, Duty::dock, ships[2]}), "");
  ASSERT_TRUE(career.within_seconds(40, [&] { return career.ship(ships[1]).orders.subject == ships[2]; }));

  ASSERT_EQ(career.command(Order{{ships[2]}, Duty::travel, Id::none, belt}), "");
  EXPECT_EQ(career.command(Order{{ships[0]}, Duty::undock}),
            "a ship cannot leave a carrier that is docked or in cruise");
  career.run(60);
  career.world = std::move(*load_world(std::array{&drift::game()}, save_world(Survey(*career.world))));
  const Long3 last_seen = career.flown().body.at;
  career.inputs.push_back({{.body = Value::of(Removal{})}, {ships[2]}});
  career.run(6);
  EXPECT_EQ(career.ship(ships[0]).phase, Phase::flying);
  EXPECT_EQ(career.site_of(ships[0]), belt);
  EXPECT_LT(distance(career.ship(ships[0]).body.at, last_seen), kilometres(8));
}

TEST(Holds, ACrateIsThrownOutSalvagedHiddenAndUnloadedOnce) {
  Career career;
  ASSERT_TRUE(career.dock());
  const Id ship = career.company().flying;
  career.command(drift::Trade{1, 15});
  career.command(Order{{ship}, Duty::undock});
  ASSERT_EQ(career.command(drift::Jettison{1, 10}), "");
  EXPECT_EQ(career.flown().load(), 5);
  Id crate = Id::none;
  for (const Found found : Survey(*career.world).seen_by(Career::player)) {
    if (Survey(*career.world).look(found).kind == "crate") crate = found.head->id;
  }
  ASSERT_EQ(career.command(Order{{ship}, Duty::salvage, crate}), "");
  ASSERT_TRUE(career.within_seconds(20, [&] { return career.flown().load() == 15; }));
  EXPECT_FALSE(Survey(*career.world).sees(1, Survey(*career.world).find(crate)));

  ASSERT_TRUE(career.dock());
  career.inputs = *check_command(Survey(*career.world), Career::player, Value::of(drift::Unload{crate}));
  EXPECT_EQ(career.command(drift::Unload{crate}), "");
  EXPECT_EQ(career.company().stores.at(0).amount, 10);
  EXPECT_EQ(career.flown().load(), 5);
  EXPECT_EQ(career.command(drift::Unload{crate}), "there is no such crate in the hold");
}

TEST(Factions, FightAndReplaceWhatTheyLose) {
  Career career;
  const std::vector<Id> first = career.company(1).ships;
  EXPECT_TRUE(career.within_seconds(120, [&] {
    const std::vector<Id>& now = career.company(1).ships;
    return now.size() == first.size() && now != first;
  }));
}

TEST(DriftBalance, MistakesAreNamedByTheirKeys) {
  const auto fault = [](auto spoil) {
    drift::Balance balance = drift_balance();
    spoil(balance);
    return drift::rebalanced(*drift::settings_from(drift_balance()), balance).error();
  };
  EXPECT_EQ(fault([](auto& balance) { balance.hulls[0].thrust = 99; }), "");
  EXPECT_EQ(fault([](auto& balance) { balance.sites[1].ore = "tin"; }),
            R"(sites[1].ore: found "tin", expected one of iron, food)");
  EXPECT_EQ(fault([](auto& balance) { balance.start.site = "Belt"; }), "start.site: Belt has no station");
  EXPECT_TRUE(fault([](auto& balance) {
                balance.sites[0].orbit_km = 7000;
              }).starts_with("sites[0].orbit_km: found 7000, but clear of Earth"));
  EXPECT_TRUE(fault([](auto& balance) { balance.sites[0].orbit_km = 27'000; }).starts_with("sites: a running world's"));
}

}  // namespace
}  // namespace myriad::testing
