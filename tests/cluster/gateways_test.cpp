// Several gateways behave as one server.
#include <nlohmann/json.hpp>

#include "client/jobs/job_runner.h"
#include "cluster/fake_cluster.h"
#include "frontier/frontier.h"
#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/units/unit.h"
#include "protocol/jobs/messages.h"
#include "protocol/session/chat.h"
#include "server/monitor/monitor.h"
#include "sim/query/region_lookup.h"

namespace myriad::cluster {
namespace {

class ClusterGateways : public ::testing::Test {
 protected:
  FakePlayer& welcomed(size_t gateway, const protocol::Login& login = {}) {
    FakePlayer& player = cluster.add_player(gateway, login);
    await_answer(player);
    return player;
  }
  // Passwords are hashed in real time.
  void await_answer(const FakePlayer& player) {
    EXPECT_TRUE(cluster.run_until([&] { return player.client.is_welcomed() || player.has_given_up; }, 600s));
  }
  void SetUp() override {
    cluster.options.balance.shuffle_ticks = 9;
    cluster.gateway_options.jobs.trials = 1;
    cluster.gateway_options.jobs.least_microseconds = 0;
    cluster.start(3, 2);
    ASSERT_TRUE(cluster.run_until([this] { return cluster.total_of("serving") == 2; }));
  }
  void TearDown() override {
    EXPECT_EQ(cluster.total_of("divergences_total") + cluster.total_of("rejoins_total"), 0);
    for (const FakePlayer& player : cluster.players) EXPECT_EQ(player.client.totals().mismatches, 0U);
  }
  static size_t units_of(const FakePlayer& player) {
    size_t count = 0;
    Survey(*player.client.world()).each_owned<frontier::Unit>(player.client.player(), [&](const auto&) { ++count; });
    return count;
  }
  static Head a_unit_of(const FakePlayer& player) {
    Head head;
    Survey(*player.client.world()).each_owned<frontier::Unit>(player.client.player(), [&](const Head& unit) {
      head = unit;
    });
    return head;
  }

  FakeCluster cluster{frontier::game(), [] { return shipped_world(frontier::game(), "frontier", 200); }};
  const protocol::Login ada = {.name = "ada", .password = "correct horse", .create = true};
};

TEST_F(ClusterGateways, AnAccountMadeOnOneIsServedByAnotherWithItsRealm) {
  const FakePlayer& first = welcomed(0, ada);
  ASSERT_TRUE(cluster.run_until([&] { return units_of(first) != 0; }));
  const FakePlayer& by_token = welcomed(1, {.token = first.heard<protocol::Welcome>().at(0).token});
  const FakePlayer& by_name = welcomed(1, {.name = "Ada", .password = ada.password});
  EXPECT_EQ(by_token.client.player(), first.client.player());
  EXPECT_EQ(by_name.client.player(), first.client.player());
  ASSERT_TRUE(cluster.run_to(cluster.latest.tick + 60));
  EXPECT_EQ(units_of(by_token), units_of(first));
  EXPECT_GT(by_token.client.totals().checksums, 0U);
}

TEST_F(ClusterGateways, ACommandThatReachesTwoAtOnceIsAppliedOnce) {
  FakePlayer& first = cluster.add_player(0, {}, 77);
  await_answer(first);
  FakePlayer& again = cluster.add_player(1, {.token = first.heard<protocol::Welcome>().at(0).token}, 77);
  await_answer(again);
  ASSERT_TRUE(cluster.run_until([&] { return units_of(first) != 0; }));
  frontier::Move move;
  Survey(*first.client.world()).each_owned<frontier::Unit>(first.client.player(), [&](const auto& unit) {
    move.units = {unit.id};
    move.to = unit.at;
  });
  first.client.request(Value::of(move));
  EXPECT_NE(cluster.ask(again, Value::of(move)).as<protocol::Accepted>(), nullptr);
  EXPECT_EQ(first.heard<protocol::Accepted>().size(), 1U);
  EXPECT_EQ(cluster.total_of("commands_repeated_total"), 1);
}

TEST_F(ClusterGateways, ACommandThatOneRefusedIsNotReportedAsAcceptedByAnother) {
  FakePlayer& first = cluster.add_player(0, {}, 77);
  await_answer(first);
  FakePlayer& again = cluster.add_player(1, {.token = first.heard<protocol::Welcome>().at(0).token}, 77);
  await_answer(again);
  ASSERT_TRUE(cluster.run_until([&] { return units_of(first) != 0; }));
  frontier::Stop good;
  Survey(*first.client.world()).each_owned<frontier::Unit>(first.client.player(), [&](const auto& unit) {
    good.units = {unit.id};
  });
  const frontier::Stop bad = {{{Id{12}}}};
  for (FakePlayer* player : {&first, &again}) {
    for (const frontier::Stop& stop : {bad, good, bad, bad, good, good}) {
      EXPECT_EQ(cluster.ask(*player, Value::of(stop)).as<protocol::Accepted>() != nullptr, stop.units == good.units);
    }
    ASSERT_TRUE(cluster.run_to(cluster.latest.tick + 3));
  }
  EXPECT_NE(cluster.gateways[1].metrics.text().find("myriad_commands_repeated_total 6"), std::string::npos);
}

TEST_F(ClusterGateways, ACommandThatALaterOneOvertakesThroughAnotherIsNotReportedAsAccepted) {
  // The coordinator takes the gateways in one order, so one of these two is overtaken.
  for (const size_t gateway : {0, 1}) {
    FakePlayer& first = cluster.add_player(gateway, {}, 77);
    await_answer(first);
    FakePlayer& again = cluster.add_player(1 - gateway, {.token = first.heard<protocol::Welcome>().at(0).token}, 77);
    await_answer(again);
    ASSERT_TRUE(cluster.run_until([&] { return units_of(first) != 0; }));
    frontier::Stop good;
    Survey(*first.client.world()).each_owned<frontier::Unit>(first.client.player(), [&](const auto& unit) {
      good.units = {unit.id};
    });
    cluster.ask(first, Value::of(frontier::Stop{{{Id{12}}}}));
    first.client.request(Value::of(good));
    const double dropped_before = cluster.total_of("commands_repeated_total");
    const Value answer = cluster.ask(again, Value::of(good));
    EXPECT_EQ(answer.as<protocol::Refused>() != nullptr, cluster.total_of("commands_repeated_total") > dropped_before);
  }
  EXPECT_EQ(cluster.total_of("commands_repeated_total"), 1);
}

TEST_F(ClusterGateways, LoggingOutEndsTheTokensSessionsEverywhere) {
  FakePlayer& first = welcomed(0);
  const FakePlayer& second = welcomed(1, {.token = first.heard<protocol::Welcome>().at(0).token});
  cluster.ask(first, Value::of(protocol::LogOut{}));
  EXPECT_TRUE(cluster.run_until([&] { return second.has_given_up; }, 2s));
}

TEST_F(ClusterGateways, AChangeOfPasswordEndsOtherLoginsEverywhere) {
  FakePlayer& asker = welcomed(0, ada);
  const FakePlayer& other = welcomed(1, ada);
  const FakePlayer& same_token = welcomed(1, {.token = asker.heard<protocol::Welcome>().at(0).token});
  asker.client.request(Value::of(protocol::ChangePassword{ada.password, "battery staple"}));
  ASSERT_TRUE(cluster.run_until([&] { return !asker.heard<protocol::Done>().empty() && other.has_given_up; }, 600s));
  EXPECT_TRUE(welcomed(1, ada).has_given_up);
  EXPECT_TRUE(welcomed(0, {.token = other.heard<protocol::Welcome>().at(0).token}).has_given_up);
  EXPECT_EQ(welcomed(1, {.name = "ada", .password = "battery staple"}).client.player(), asker.client.player());
  EXPECT_FALSE(asker.has_given_up || same_token.has_given_up);
}

TEST_F(ClusterGateways, TheOperatorSeesAndBansPlayersOfAnother) {
  const FakePlayer& player = welcomed(1, ada);
  ASSERT_TRUE(cluster.run_to(cluster.latest.tick + 5));
  const AdminReply list = cluster.order(0, {.action = AdminAction::players});
  EXPECT_EQ(list.message, "1 accounts, 1 online");
  EXPECT_TRUE(list.players.at(0).online);

  EXPECT_FALSE(cluster.order(0, {.action = AdminAction::ban, .player = "127.0.0.0/8", .text = "spam"}).refused);
  ASSERT_TRUE(cluster.run_until([&] { return player.has_given_up; }, 2s));
  EXPECT_EQ(player.heard<protocol::Dismissed>().at(0).reason, "your network is banned: spam");
  EXPECT_TRUE(welcomed(1).has_given_up);
  ASSERT_TRUE(cluster.run_to(cluster.latest.tick + 5));
  EXPECT_FALSE(cluster.order(0, {.action = AdminAction::players}).players.at(0).online);
  EXPECT_EQ(cluster.replay().accounts.network_bans.at(0).range, "127.0.0.0/8");
}

TEST_F(ClusterGateways, ChangesToOneAccountThroughTwoAreBothKept) {
  welcomed(0, ada);
  cluster.site.logs_down_until = cluster.site.now() + 300ms;
  cluster.gateways[1].admin->carry_out({.action = AdminAction::mute, .player = "ada"}, [](const AdminReply&) {});
  cluster.order(0, {.action = AdminAction::ban, .player = "ada"});
  ASSERT_TRUE(cluster.run_to(cluster.latest.tick + 40));
  const Account account = cluster.replay().accounts.accounts.at(0);
  EXPECT_TRUE(account.banned && account.muted);
}

TEST_F(ClusterGateways, NoTwoGiveOutOneNameOrOneNumber) {
  protocol::Login rival = ada;
  rival.password = "battery staple";
  const std::array named = {&cluster.add_player(0, ada), &cluster.add_player(1, rival)};
  for (size_t state = 0; state < 10; ++state) cluster.add_player(state % 2);
  std::set<Player> numbers;
  for (const FakePlayer& player : cluster.players) {
    await_answer(player);
    if (player.client.is_welcomed()) numbers.insert(player.client.player());
  }
  EXPECT_NE(named[0]->client.is_welcomed(), named[1]->client.is_welcomed());
  EXPECT_EQ(numbers.size(), 11U);
}

TEST_F(ClusterGateways, ChatAnnouncementsAndBansReachEveryGateway) {
  FakePlayer& speaker = welcomed(0);
  const FakePlayer& hearer = welcomed(1, ada);
  cluster.ask(speaker, Value::of(protocol::Say{.text = "hello"}));
  cluster.ask(speaker,
              Value::of(protocol::Say{
                  .text = "psst", .to = protocol::ChatAudience::player, .player = Id{hearer.client.player()}}));
  ASSERT_TRUE(cluster.run_until([&] { return hearer.heard<protocol::Chat>().size() == 2; }, 2s));
  EXPECT_EQ(hearer.heard<protocol::Chat>()[1].text, "psst");

  cluster.order(0, {.action = AdminAction::announce, .text = "dinner"});
  EXPECT_TRUE(cluster.run_until([&] { return hearer.heard<protocol::Announcement>().size() == 1; }, 2s));
  EXPECT_FALSE(cluster.order(0, {.action = AdminAction::ban, .player = "ada", .text = "spam"}).refused);
  ASSERT_TRUE(cluster.run_until([&] { return hearer.has_given_up; }, 2s));
  EXPECT_EQ(hearer.heard<protocol::Dismissed>().at(0).reason, "this account is banned: spam");
}

TEST_F(ClusterGateways, DeletingAnAccountRemovesEntitiesThatTheGatewayHadNotSeen) {
  const FakePlayer& player = welcomed(1, ada);
  ASSERT_TRUE(cluster.run_until([&] { return units_of(player) != 0; }));
  const AdminReply reply = cluster.order(0, {.action = AdminAction::delete_account, .player = "ada"});
  EXPECT_FALSE(reply.refused) << reply.message;
  ASSERT_TRUE(cluster.run_to(cluster.latest.tick + 5));
  EXPECT_TRUE(player.has_given_up);
  const WholeWorld whole = cluster.replay();
  EXPECT_TRUE(regions_held_by(Survey(*whole.world), player.client.player()).empty());
  EXPECT_TRUE(whole.accounts.accounts.empty());
}

TEST_F(ClusterGateways, TheOperatorRemovesAnEntityThatTheGatewayHadNotSeen) {
  const FakePlayer& player = welcomed(1, ada);
  ASSERT_TRUE(cluster.run_until([&] { return units_of(player) != 0; }));
  const Id id = a_unit_of(player).id;
  EXPECT_EQ(cluster.order(0, {.action = AdminAction::remove, .entities = {id, Id{UINT64_MAX}}}).message,
            "there is no entity " + std::to_string(UINT64_MAX));
  const AdminReply reply = cluster.order(0, {.action = AdminAction::remove, .entities = {id}});
  EXPECT_FALSE(reply.refused) << reply.message;
  ASSERT_TRUE(cluster.run_to(cluster.latest.tick + 5));
  EXPECT_EQ(Survey(*cluster.replay().world).find(id).head, nullptr);
}

TEST_F(ClusterGateways, TheMonitorReachesWhatTheGatewayHadNotSeen) {
  testing::FakeNetwork& network = cluster.gateways[0].network;
  const net::Connection monitor = network.open(monitor_subprotocol);
  const auto ask = [&](const Json& request) {
    network.write(monitor, true, request.dump());
    std::vector<std::string> frames;
    cluster.run_until([&] { return !(frames = network.read(monitor)).empty(); }, 2s);
    return frames.empty() ? Json::object() : Json::parse(frames.back());
  };
  // Each request is about a realm that is new to the gateway.
  const auto stranger = [&]() -> const FakePlayer& {
    const FakePlayer& player = welcomed(1);
    EXPECT_TRUE(cluster.run_until([&] { return units_of(player) != 0; }));
    return player;
  };
  ask({{"type", "login"}, {"user", "ada"}, {"password", FakeGateway::monitor_password}});

  const std::string id = std::to_string(raw(a_unit_of(stranger()).id));
  EXPECT_EQ(ask({{"type", "inspect"}, {"entity", id}})["entity"]["id"], id);
  const RegionKey key = region_of(a_unit_of(stranger()).at);
  EXPECT_GT(ask({{"type", "entities"}, {"region", {key.x, key.y, key.z}}}).value("total", 0), 0);
  const FakePlayer& owner = stranger();
  EXPECT_GE(ask({{"type", "entities"}, {"player", std::to_string(owner.client.player())}}).value("total", size_t{0}),
            units_of(owner));
}

TEST_F(ClusterGateways, PlayersOnlineAreCountedOnEveryGatewayAndOnlyOnce) {
  cluster.gateway_options.limits.players_online = 2;
  cluster.add_gateway();
  ASSERT_TRUE(cluster.run_until([this] { return cluster.total_of("serving") == 3; }));
  const protocol::Login token = {.token = welcomed(0).heard<protocol::Welcome>().at(0).token};
  welcomed(1, token);
  ASSERT_TRUE(cluster.run_to(cluster.latest.tick + 5));
  EXPECT_TRUE(welcomed(2).client.is_welcomed());
  EXPECT_TRUE(welcomed(2, token).client.is_welcomed());
  const FakePlayer& third = cluster.add_player(2);
  ASSERT_TRUE(cluster.run_until([&] { return !third.heard<protocol::Refused>().empty(); }, 2s));
  EXPECT_NE(third.heard<protocol::Refused>().at(0).reason.find("full"), std::string::npos);
}

class ClusterWithOpenFog : public ClusterGateways {
 protected:
  ClusterWithOpenFog() { cluster.gateway_options.replication.fog = Fog::open; }
};

TEST_F(ClusterWithOpenFog, HelpersDoTheJobsOfComputerPlayers) {
  for (const char* name : {"ada", "bea", "cyd", "dot"}) {
    FakePlayer& helper = welcomed(0, {.name = name, .password = ada.password, .create = true});
    ASSERT_NE(cluster.ask(helper, Value::of(protocol::SetHelping{})).as<protocol::HelperStatus>(), nullptr);
  }
  JobRunner runner;
  const auto accepted = [&] {
    for (FakePlayer& helper : cluster.players) {
      while (const std::optional<Task> task = helper.client.next_task())
        cluster.gateways[0].network.write(helper.connection, false, runner.answer(*task));
    }
    return cluster.gateways[0].metrics.text().find("\nmyriad_jobs_accepted_total 3") != std::string::npos;
  };
  EXPECT_TRUE(cluster.run_until(accepted)) << cluster.gateways[0].metrics.text();
  ASSERT_TRUE(cluster.stop_coordinators());
  EXPECT_EQ(Survey(*cluster.replay().world).hash(), cluster.totals.hash);
  cluster.everyone.clear();  // The gateways leave with the world.
}

}  // namespace
}  // namespace myriad::cluster
