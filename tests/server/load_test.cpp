#include <numeric>

#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/planning/planner.h"
#include "rig.h"

namespace myriad::testing {
namespace {

std::string halt_text(const Json& units, int id = 1) {
  return Json({{"type", "stop"}, {"id", id}, {"units", units}}).dump();
}

TEST(Load, OrderingTwoThousandUnitsFiveTimesASecondTripsNoLimit) {
  Rig rig({}, "battle", 20'000);
  JsonPeer& general = rig.guest();
  JsonPeer& other = rig.guest();
  const Json army = general.units();
  const Json one = {other.units()[0]};
  ASSERT_EQ(army.size(), 2000U);
  for (int i = 0; i < 25; ++i) {
    general.send(
        Json({{"type", "attack_move"}, {"id", 100 + i}, {"units", army}, {"to", {100'000 + i * 1000, 100'000}}})
            .dump());
    const Tick next = rig.world->tick() + 1;
    EXPECT_EQ(other.ask({{"type", "stop"}, {"units", one}})["tick"], next);
    EXPECT_EQ(general.await(100 + i)["type"], "accepted");
    rig.tick();
  }
}

TEST(Load, OrdersOntoACrowdDoNotPileUpOrHoldUpAnotherPlayersUnit) {
  Rig rig({}, "battle", 20'000);
  BitsPeer& general = rig.bits();
  JsonPeer& other = rig.guest();
  const Survey survey(*rig.world);
  const Player player = general.client.player();
  const frontier::Command army = {general.units()};
  const Id scout{std::stoull(other.units()[0].get<std::string>())};
  const Point crowd = survey.find(scout).head->at;
  ASSERT_EQ(army.units.size(), 2000U);
  ASSERT_GT(survey.in_circle(crowd, tiles(24)).size(), 200U);

  std::vector<size_t> waiting;
  for (int32_t nth = 0; nth < 10; ++nth) {
    general.client.request(Value::of(frontier::AttackMove{army, crowd + Point{tiles(nth), 0}}));
    if (nth == 5) {
      other.send(Json({{"type", "move"}, {"units", {std::to_string(raw(scout))}}, {"to", {100'000, 100'000}}}).dump());
    }
    rig.tick(2);
    size_t members = 0;
    if (const auto* planner = survey.service<frontier::Planner>(player)) {
      for (const frontier::Party& party : planner->parties) members += party.members.size();
    }
    waiting.push_back(members);
    if (nth == 7) {
      EXPECT_EQ(survey.look(survey.find(scout)).activity, "move");
    }
  }
  rig.tick(3);
  EXPECT_LE(std::ranges::max(waiting), army.units.size()) << "a new order replaces the one that waits";
  EXPECT_EQ(general.heard<protocol::Accepted>().size(), 10U);
  EXPECT_EQ(rig.metric("myriad_requests_refused_total"), 0);
}

TEST(Load, EachLimitIsNamedWhenItIsMet) {
  const auto refusal_after = [](const Limits& limits, int count, bool looks = false) {
    Rig rig({.limits = limits});
    JsonPeer& peer = rig.guest();
    const std::string text = looks ? R"({"type":"look"})" : halt_text(peer.units());
    for (int i = 0; i < count; ++i) peer.send(text);
    rig.tick();
    const Json refusal = peer.heard("refused");
    return refusal.is_null() ? peer.closed_because() : refusal["reason"].get<std::string>();
  };
  EXPECT_EQ(refusal_after({}, 150), "");
  EXPECT_TRUE(has_words(refusal_after({}, 250), "too many requests: the limit is 50"));
  EXPECT_TRUE(has_words(refusal_after({}, 50, true), "too many looks: the limit is 20"));
  EXPECT_TRUE(has_words(refusal_after({.units_per_command = 5}, 1), "units: the limit is 5"));
  EXPECT_TRUE(
      has_words(refusal_after({.units_per_command = 50, .units_per_second = 50}, 20), "ordered: the limit is 50"));
  EXPECT_TRUE(has_words(refusal_after({.frame_bytes = 4096, .bytes_per_second = 4096}, 99), "too much data"));
}

TEST(Load, AFullTickStillTakesEveryonesFirstCommand) {
  Rig rig({.limits = {.inputs_per_tick = 10}});
  JsonPeer& flooder = rig.guest();
  JsonPeer& other = rig.guest();
  const std::string order = halt_text(other.units(), 50);
  const std::string flood = halt_text(flooder.units());
  for (int i = 0; i < 100; ++i) flooder.send(flood);
  other.send(order);
  EXPECT_EQ(other.await(50)["type"], "accepted");
  EXPECT_TRUE(is_refusal(flooder.heard("refused"), "the tick is full"));
  EXPECT_EQ(rig.metric("myriad_commands_accepted_total"), 11);
}

TEST(Load, APausedWorldQueuesOnlySoMuchAndStillTimesOut) {
  Rig rig({.limits = {.connections = 3, .inputs_per_tick = 2}});
  JsonPeer& player = rig.guest();
  const std::string order = halt_text(player.units());
  JsonPeer& silent = rig.json();
  rig.journal.stalled = true;
  for (int i = 0; i < 20; ++i) {
    JsonPeer& again = rig.json();
    again.send(Json({{"type", "login"}, {"token", player.welcome["token"]}}).dump());
    again.send(order);
    rig.tick(1, std::chrono::seconds(2));
  }
  EXPECT_TRUE(is_refusal(rig.json_peers.back().heard("refused"), "paused"));
  EXPECT_LE(rig.server->gateway().sequencer().inputs_waiting(), 5U);
  EXPECT_EQ(silent.closed_because(), "no login within 30 s");
}

TEST(Load, AFloodOfRefusalsOrASilentStrangerIsClosed) {
  Rig rig;
  JsonPeer& flooder = rig.guest();
  JsonPeer& silent = rig.json();
  for (int i = 0; i < 5000; ++i) flooder.send("nonsense");
  rig.tick();
  EXPECT_TRUE(has_words(flooder.closed_because(), "too many refused"));
  EXPECT_LE(rig.network.line(flooder.connection).queued.size(), 501U);
  EXPECT_EQ(silent.closed_because(), "");
  rig.tick(2, std::chrono::seconds(16));
  EXPECT_EQ(silent.closed_because(), "no login within 30 s");
}

TEST(Load, AJoinerWhoStopsReadingIsDroppedWhileOthersGetIn) {
  Rig rig({.limits = {.behind_bytes = 500, .seconds_behind = 10}}, "battle", 300);
  BitsPeer& stalled = rig.bits();
  stalled.awake = false;
  const FakeNetwork::Line& line = rig.network.line(stalled.connection);
  BitsPeer& second = rig.bits();
  BitsPeer& third = rig.bits();
  rig.run_until([&] { return rig.metric("myriad_clients_behind") == 1; });
  rig.tick();
  const uint64_t held = line.queued_bytes;
  rig.tick(90);
  EXPECT_EQ(line.queued_bytes, held);
  EXPECT_FALSE(line.closed_because);
  rig.tick(15);
  EXPECT_EQ(line.closed_because, "too slow: behind for more than 10 s");
  // Their first downloads were over the mark too, but they read them.
  EXPECT_TRUE(second.is_current());
  EXPECT_TRUE(third.is_current());
  EXPECT_EQ(rig.metric("myriad_catch_ups_total"), 0);
}

TEST(Load, ASlowReaderIsClosedWhileAHealthyOneIsPacedThroughACrowd) {
  Rig rig({.limits = {.sent_bytes_per_second = 4000, .behind_bytes = 10'000, .seconds_behind = 3}}, "battle", 3000);
  rig.tick(30);
  BitsPeer& slow = rig.bits();
  BitsPeer& healthy = rig.bits();
  slow.awake = healthy.awake = false;
  std::vector<uint64_t> sent;
  uint64_t most_held = 0;
  for (int tick = 0; tick < 200; ++tick) {
    healthy.client.request(Value::of(frontier::Stop{{{Id{1}}}}));
    rig.tick();
    const FakeNetwork::Line& line = rig.network.line(healthy.connection);
    sent.push_back(line.queued_bytes + 4 * line.queued.size());
    ASSERT_LE(std::reduce(sent.end() - std::min(std::ssize(sent), ptrdiff_t{21}), sent.end()), 8000U);
    healthy.exchange();
    most_held = std::max(most_held, rig.network.line(slow.connection).queued_bytes);
  }
  EXPECT_LT(most_held, 20'000U);
  EXPECT_EQ(rig.network.line(slow.connection).closed_because, "too slow: behind for more than 3 s");
  EXPECT_FALSE(rig.network.line(healthy.connection).closed_because);
  EXPECT_EQ(healthy.client.replica()->world().tick(), rig.world->tick());
  EXPECT_GT(healthy.client.replica()->counts().entities, 100U);
}

TEST(Load, ASleeperIsCaughtUpFromFreshStateAndTakesOrders) {
  Rig rig({.limits = {.behind_bytes = 1000, .seconds_behind = 3600}}, "battle", 100);
  BitsPeer& sleeper = rig.bits();
  sleeper.awake = false;
  rig.tick(6000);
  sleeper.awake = true;
  rig.tick(3);
  EXPECT_TRUE(sleeper.is_current());
  EXPECT_LT(sleeper.client.totals().ticks, 300U);
  EXPECT_EQ(rig.metric("myriad_catch_ups_total"), 1);
  sleeper.client.request(Value::of(frontier::Stop{{sleeper.units()}}));
  rig.tick(45);
  EXPECT_EQ(sleeper.heard<protocol::Accepted>().size(), 1U);
  EXPECT_TRUE(sleeper.is_current());
}

TEST(Load, LooksThatAreNeverReadStopBeingAnswered) {
  Rig rig({.limits = {.behind_bytes = 4000}});
  JsonPeer& peer = rig.guest();
  for (int i = 0; i < 40; ++i) {
    peer.send(R"({"type":"look"})");
    rig.tick();
  }
  EXPECT_TRUE(is_refusal(peer.heard("refused"), "read what has been sent"));
  rig.tick();
  EXPECT_FALSE(peer.units().empty());
}

TEST(Load, OverloadSlowsTheWorldAndPlayersAreTold) {
  Rig rig;
  BitsPeer& peer = rig.bits();
  rig.tick(50);
  EXPECT_TRUE(peer.heard<protocol::Dilation>().empty());
  const Tick before = rig.world->tick();
  rig.tick(30, std::chrono::milliseconds(250));
  EXPECT_EQ(rig.world->tick(), before + 30);
  EXPECT_EQ(peer.heard<protocol::Dilation>().back().percent, 40);
  EXPECT_EQ(rig.metric("myriad_speed_ratio"), 0.4);
  EXPECT_EQ(rig.guest().heard("dilation").at("percent"), 40);
  rig.tick(50);
  EXPECT_EQ(peer.heard<protocol::Dilation>().back().percent, 100);
  EXPECT_TRUE(peer.is_current());
}

}  // namespace
}  // namespace myriad::testing
