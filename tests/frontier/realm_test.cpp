#include "frontier/rules/homes.h"
#include "sim/game/command_checks.h"
#include "sim/query/region_lookup.h"
#include "support/realm_worlds.h"
#include "watching.h"

namespace myriad::testing {
namespace {

using namespace frontier;  // NOLINT(google-build-using-namespace)

// Newcomers 1 to `count`, shielded for 300 ticks.
class Newcomers : public Realms {
 public:
  explicit Newcomers(Player count, uint64_t seed = 1)
      : Realms(Terrain({2048, 2048, true, seed}), {}, seed, shielded()) {
    for (Player player = 1; player <= count; ++player) log_in(player);
    step(12);
  }

  Id place_at_home_of(Player host, Player owner, uint8_t type) { return place(at(the("worker", host)), owner, type); }

 private:
  static Balance shielded() {
    Balance balance = realm_balance();
    balance.realm.shield_ticks = 300;
    return balance;
  }
};

TEST(PersistentWorld, ThirtyWhoArriveAtOnceEachGetAWholeStartOfTheirOwn) {
  const Newcomers realms(30);
  for (Player player = 1; player <= 30; ++player) {
    const Point home = realms.ledger(player).home;
    EXPECT_EQ(realms.all("hall", player).size(), 1U) << player;
    EXPECT_EQ(realms.all("worker", player).size(), 4U) << player;
    for (const char* kind : {"orchard", "grove", "mine"})
      EXPECT_LE(distance(Survey(realms.world).find(realms.the(kind, 0, home)).head->at, home), tiles(12)) << player;
    for (Player other = 1; other < player; ++other)
      EXPECT_GE(distance(realms.ledger(other).home, home), tiles(14)) << player << " and " << other;
  }
}

TEST(PersistentWorld, OfTwoWhoChooseOneHomeOneMovesOn) {
  Newcomers realms(0);
  const Point taken = tile_centre(1000, 1000);
  realms.settings.starts = {*find_clearing(realms.world.terrain(), taken, 8, 200)};
  realms.settings.starts.push_back(realms.settings.starts.front());
  realms.inputs.push_back({{.body = Value::of(realms.settings)}});
  for (const Player player : {1U, 2U}) realms.log_in(player);
  realms.step(16);
  for (const Player player : {1U, 2U}) {
    EXPECT_EQ(realms.all("hall", player).size(), 1U);
    EXPECT_EQ(realms.all("worker", player).size(), 4U);
    EXPECT_EQ(realms.ledger(player).supply, 4);
  }
  EXPECT_EQ(realms.all("holy_site", 0).size(), 1U);
}

TEST(PersistentWorld, AShieldHoldsBothWaysUntilItEndsOrItsOwnerAttacks) {
  Newcomers realms(3);
  realms.order(DropShield{}, 2);
  const Id raider = realms.place_at_home_of(1, 2, soldier);
  const Id guard = realms.place_at_home_of(1, 1, soldier);
  realms.step(50);
  EXPECT_EQ(realms.order(Attack{{{raider}}, guard}, 2), "that realm is shielded");
  EXPECT_EQ(realms.look(raider).health + realms.look(guard).health, 320);
  ASSERT_EQ(realms.order(Attack{{{guard}}, raider}, 1), "");
  realms.step(30);
  EXPECT_LT(realms.look(raider).health, 160);
  EXPECT_FALSE(realms.realm(1).shielded);
  EXPECT_TRUE(realms.realm(3).shielded);
  realms.step(215);
  EXPECT_FALSE(realms.realm(3).shielded);
}

TEST(PersistentWorld, AnInvitationSettlesAFriendNearbyAsAnAllyWhoSharesSight) {
  Newcomers realms(1);
  realms.order(Invite{4242});
  realms.step();
  realms.log_in(40, "1-4242");
  realms.log_in(41, "1-4243");
  realms.step(8);
  EXPECT_LE(distance(realms.ledger(40).home, realms.ledger(1).home), tiles(72));
  EXPECT_GT(distance(realms.ledger(41).home, realms.ledger(1).home), tiles(100));
  EXPECT_TRUE(Survey(realms.world).sees(1, realms.ledger(40).home));
  EXPECT_FALSE(Survey(realms.world).sees(41, realms.ledger(1).home));
}

TEST(PersistentWorld, AnAllianceTakesBothAndEitherCanEndIt) {
  Realms realms(plain(), {{tiles(16), tiles(16)}, {tiles(112), tiles(112)}});
  EXPECT_EQ(realms.order(Ally{Id{9}}), "player 9 has no realm");
  realms.order(Ally{Id{2}}, 1);
  realms.step(6);
  EXPECT_TRUE(realms.realm(1).allies.empty());
  EXPECT_EQ(brief(Survey(realms.world), 2).at(2).as<Affairs>()->offers_received.front(), 1U);
  realms.order(Ally{Id{1}}, 2);
  realms.step(6);
  const Id first = realms.place(tile_centre(60, 60), 1);
  const Id second = realms.place(tile_centre(62, 60), 2);
  realms.step(40);
  EXPECT_TRUE(realms.find(first)->idle && realms.find(second)->idle);
  EXPECT_EQ(realms.order(Attack{{{first}}, second}), "you cannot attack an ally");
  realms.order(Ally{Id{1}, true}, 2);
  realms.step(30);
  EXPECT_LT(std::max(realms.look(first).health, realms.look(second).health), 160);
}

TEST(PersistentWorld, AReturningPlayerIsToldOfTheRaidAndADefeatedOneBeginsAgain) {
  Newcomers realms(2);
  const Point old_home = realms.ledger().home;
  EXPECT_EQ(realms.order(BeginAgain{}), "your realm still stands");
  realms.step(300);
  for (int nth = 0; nth < 6; ++nth) realms.place_at_home_of(1, 2, soldier);
  ASSERT_TRUE(realms.run_until(800, [&] { return realms.ledger().defeated; }));
  realms.step(1250 - static_cast<int>(realms.world.tick()));
  realms.log_in(1);
  realms.step(6);
  const Chronicle chronicle = realms.told<Chronicle>().at(0);
  EXPECT_EQ(chronicle.tally.buildings_lost, 1);
  EXPECT_EQ(chronicle.raiders.front(), 2U);
  EXPECT_GE(chronicle.ticks_away, 1240U);

  ASSERT_EQ(realms.order(BeginAgain{}), "");
  realms.step(8);
  EXPECT_EQ(realms.all("hall", 1).size(), 1U);
  EXPECT_GT(distance(realms.ledger().home, old_home), tiles(14));
  EXPECT_TRUE(realms.realm().shielded);
}

TEST(PersistentWorld, AnAbandonedRealmRotsAwayUnlessItsPlayerReturns) {
  Newcomers realms(3);
  const Point home = realms.ledger(1).home;
  realms.step(600);
  realms.inputs = attend_player(Survey(realms.world), 3);
  realms.step(620);
  realms.log_in(2);
  realms.step(120);
  EXPECT_TRUE(regions_held_by(Survey(realms.world), 1).empty());
  EXPECT_FALSE(realms.world.terrain().blocked(tile_of(home.x), tile_of(home.y)));
  EXPECT_NEAR(realms.look(realms.the("hall", 2)).health, 250, 75);
  EXPECT_EQ(realms.look(realms.the("hall", 3)).health, 400);
}

TEST(Balancing, AWrongNameIsBlamedOnItsKeyAndARunningWorldKeepsItsOrder) {
  Balance balance = realm_balance();
  const Settings running = *settings_from(balance);
  std::swap(balance.buildings[1], balance.buildings[2]);
  EXPECT_TRUE(rebalanced(running, balance).error().starts_with("a running world must keep"));
  balance.units[2].trained_at = "range";
  EXPECT_EQ(settings_from(balance).error(), "units[2].trained_at: there is no \"range\" among the [[buildings]]");
}

}  // namespace
}  // namespace myriad::testing
