#include "drift/drift.h"
#include "drift/rules/company.h"
#include "frontier/rules/economy/ledger.h"
#include "playground.h"

namespace myriad::testing {
namespace {

TEST(PlaygroundRefusals, WhatTheBalanceDoesNotNameAndWhatWouldOverdrawAreRefusedWithTheField) {
  Playground playground(drift::game());
  const Player player = playground.players.front();
  const Id company = service_id<drift::Company>(player);
  const auto credits = [&] { return Survey(*playground.rig.world).service<drift::Company>(player)->credits; };
  const int64_t before = credits();
  EXPECT_EQ(playground.send("build", company, {{"hull", 8}}), "hull: found 8, expected 0 to 5");
  EXPECT_EQ(playground.send("stored", company, {{"good", 5}, {"amount", 1}}), "good: found 5, expected 0 to 4");
  EXPECT_TRUE(has_words(playground.send("paid", company, {{"credits", -25'000}}), "credits: found -25000, expected 0"));
  EXPECT_EQ(playground.send("collect_dues", company, Json::object()), "only a faction's timer can send it");
  EXPECT_EQ(playground.send("paid", company, {{"credits", 25'000}}), "");
  playground.rig.tick(3);
  EXPECT_EQ(credits(), before + 25'000);
}

TEST(PlaygroundRefusals, AMistypedNumberMakesNoPlayer) {
  Playground playground(frontier::game());
  const Id ledger = service_id<frontier::Ledger>(playground.players.front());
  const Id nobodys = service_id<frontier::Ledger>(900);
  EXPECT_TRUE(has_words(playground.send("settle", nobodys, Json::object()), "to: there is no entity or service"));
  EXPECT_EQ(playground.command("note_land", 900, Json::object()), "player: there is no player 900");
  EXPECT_EQ(playground.send("petition", ledger, {{"act", "ally"}, {"number", 900}}), "number: there is no player 900");
  EXPECT_TRUE(has_words(playground.send("directive", ledger, {{"members", {{{"id", json_of(nobodys)}}}}}),
                        "members[0].id: there is no entity or service"));
  playground.rig.tick(6);
  for (const auto& service : playground.rig.world->globals().services) EXPECT_NE(player_of(service.first), 900U);
}

TEST(PlaygroundRefusals, ALedgerCannotBeWipedAndTheEnginesEventsCannotBeForged) {
  Playground playground(frontier::game());
  const Id ledger = service_id<frontier::Ledger>(playground.players.front());
  EXPECT_TRUE(has_words(playground.send("removal", ledger, Json::object()), "would wipe that service"));
  EXPECT_TRUE(has_words(playground.send("moved", ledger, Json::object()), "there is none called"));
  EXPECT_EQ(playground.send("settle", ledger, {{"near", {-5000, 0}}}), "near: it is off the map");
}

}  // namespace
}  // namespace myriad::testing
