// A ledger stays right through a change of balance, and through what is imported or removed.
#include "frontier/rules/units/combat.h"
#include "sim/places/subtree.h"
#include "support/realm_worlds.h"
#include "watching.h"

namespace myriad::testing {
namespace {

using namespace frontier;  // NOLINT(google-build-using-namespace)

class Books : public ::testing::Test {
 protected:
  static constexpr Point home = {tiles(40), tiles(40)};
  using Totals = std::array<int32_t, 4>;

  Totals totals() const {
    const Ledger& ledger = realms.ledger();
    return {ledger.goods.food, ledger.goods.wood, ledger.goods.gold, ledger.supply};
  }
  template <class Message>
  void post(Id to, Message message) {
    realms.inputs.push_back({{.body = Value::of(std::move(message))}, {to}});
  }
  void make_everything_dearer() {
    Balance balance = realm_balance();
    for (UnitBalance& unit : balance.units) {
      unit.cost = {80, 70, 60};
      unit.supply = 2;
    }
    for (BuildingBalance& building : balance.buildings) building.cost = {300, 400, 100};
    for (UpgradeBalance& upgrade : balance.upgrades) upgrade.cost = {90, 90, 90};
    post(Id::none, *rebalanced(realms.settings, balance));
    realms.step();
  }
  Id raise_barracks() {
    const Id barracks = realms.raise(*number_named(realms.settings.buildings, "barracks"), home + Point{0, tiles(12)});
    realms.step(5);
    return barracks;
  }
  Result<Id> bring(const Simulation& from, Id root, const ImportOptions& options) {
    return import_subtree(realms.world, **extract_subtree(from, root), options);
  }

  Realms realms{plain(), {home}};
};

TEST_F(Books, ACancelledJobRefundsWhatWasPaidAndSoDoesARazedBuildingsQueue) {
  const Id barracks = raise_barracks();
  const Id hall = realms.the("hall");
  const Totals before = totals();
  for (int nth = 0; nth < 2; ++nth) ASSERT_EQ(realms.order(Train{hall, "worker"}), "");
  ASSERT_EQ(realms.order(Train{barracks, "iron"}), "");
  ASSERT_EQ(realms.order(Train{barracks, "seer"}), "");
  realms.step();
  ASSERT_NE(totals(), before);
  make_everything_dearer();
  for (int nth = 0; nth < 2; ++nth) ASSERT_EQ(realms.order(Cancel{hall, 0}), "");
  post(barracks, Removal{});
  realms.step(5);
  EXPECT_EQ(totals(), before);
}

TEST_F(Books, AnUnfinishedBuildingIsSalvagedOrRefundedAtWhatWasPaid) {
  const uint8_t house = *number_named(realms.settings.buildings, "house");
  const int32_t wood = realms.ledger().goods.wood;
  post(service_id<Ledger>(1), Commission{.type = house, .at = home + Point{0, tiles(20)}});
  post(service_id<Ledger>(1), Commission{.type = house, .at = realms.ledger().holdings.front().at});
  realms.step();
  ASSERT_EQ(realms.ledger().goods.wood, wood - 80);
  make_everything_dearer();
  realms.step(6);
  EXPECT_EQ(realms.ledger().goods.wood, wood - 40) << "the second found its ground taken";
  ASSERT_EQ(realms.order(Demolish{realms.the("house")}), "");
  realms.step(6);
  EXPECT_EQ(realms.ledger().goods.wood, wood - 20);
}

TEST_F(Books, AUnitThatDiesFreesTheSupplyThatItTook) {
  ASSERT_EQ(realms.order(Train{realms.the("hall"), "worker"}), "");
  realms.step();
  make_everything_dearer();
  ASSERT_EQ(realms.order(Train{realms.the("hall"), "worker"}), "");
  realms.step(22);
  const std::vector<Id> cheap = realms.all("worker", 1);
  ASSERT_EQ(cheap.size(), 5U);
  realms.step(22);
  for (const Id worker : cheap) post(worker, Removal{});
  realms.step(4);
  EXPECT_EQ(realms.ledger().supply, 2);
}

TEST_F(Books, WhatWasStoredWithNoPaymentIsRefundedAtTheBalancesPrice) {
  const Totals before = totals();
  ASSERT_EQ(realms.order(Train{realms.the("hall"), "worker"}), "");
  realms.step();
  const_cast<Ledger&>(realms.ledger()).holdings.front().jobs[0].paid = {};
  ASSERT_EQ(realms.order(Cancel{realms.the("hall"), 0}), "");
  realms.step();
  EXPECT_EQ(totals(), before);
}

TEST_F(Books, AnImportedHeroLivesAndDiesOffItsOwnersBooks) {
  ASSERT_EQ(realms.order(Train{raise_barracks(), "seer"}), "");
  realms.step(30);
  const Totals before = totals();
  const Result<Id> copy = bring(realms.world, realms.the("seer"), {.at = home + Point{tiles(12), 0}});
  ASSERT_TRUE(copy) << copy.error();
  post(*copy, Slain{500});
  realms.step(2);
  post(*copy, Removal{});
  realms.step(4);
  EXPECT_FALSE(realms.exists(*copy));
  EXPECT_EQ(totals(), before);
  EXPECT_TRUE(realms.ledger().heroes.at(0).alive);
  EXPECT_EQ(realms.ledger().heroes.at(0).experience, 0);
}

TEST_F(Books, AnImportedBuildingTakesItsGroundAndJoinsTheLedger) {
  const Id hall = realms.the("hall");
  EXPECT_EQ(bring(realms.world, hall, {}).error(), "the ground there is not clear");
  const Result<Id> copy = bring(realms.world, hall, {.at = tile_centre(70, 70)});
  ASSERT_TRUE(copy) << copy.error();
  realms.step(4);
  EXPECT_TRUE(realms.world.terrain().blocked(70, 70));
  EXPECT_NE(realms.ledger().holding(*copy), nullptr);
  post(*copy, Removal{});
  realms.step(4);
  EXPECT_FALSE(realms.world.terrain().blocked(70, 70));
  EXPECT_EQ(realms.ledger().holdings.size(), 1U);
}

TEST_F(Books, AnImportKeepsItsTypeByNameOrIsRefused) {
  Balance balance = realm_balance();
  std::swap(balance.units.front(), balance.units.back());
  balance.units.push_back(balance.units.back());
  balance.units.back().name = "ogre";
  Realms other(plain(), {home}, 1, balance);
  const Id seer = other.place(tile_centre(60, 60), 1, 0);
  const Id ogre = other.place(tile_centre(62, 60), 1, *number_named(other.settings.types, "ogre"));
  other.step();
  const Result<Id> copy = bring(other.world, seer, {});
  ASSERT_TRUE(copy) << copy.error();
  EXPECT_EQ(realms.look(*copy).kind, "seer");
  const uint64_t hash = Survey(realms.world).hash();
  EXPECT_EQ(bring(other.world, ogre, {}).error(), "this world has no \"ogre\"");
  EXPECT_EQ(Survey(realms.world).hash(), hash);
}

}  // namespace
}  // namespace myriad::testing
