#include "server/monitor/monitor.h"

#include "rig.h"

namespace myriad::testing {
namespace {

class Monitoring : public ::testing::Test {
 protected:
  static constexpr const char* password = "a long secret";

  Monitoring() {
    rig.admin.reset();
    rig.server.reset();
    rig.server = std::make_unique<Server>(*rig.world, monitor, rig.clock, rig.journal, rig.metrics, rig.options);
    rig.admin = std::make_unique<Admin>(rig.server->gateway());
  }
  ~Monitoring() override {
    rig.admin.reset();
    rig.server.reset();
  }

  void tick() {
    rig.tick();
    monitor.handle_requests(*rig.server);
  }

  Json ask(net::Connection connection, const Json& request) {
    rig.network.write(connection, true, request.is_string() ? request.get<std::string>() : request.dump());
    tick();
    const std::vector<std::string> frames = rig.network.read(connection);
    return frames.empty() ? Json::object() : Json::parse(frames.back());
  }

  std::string refusal(net::Connection connection, const Json& request) {
    return ask(connection, request).value("refused", "");
  }

  net::Connection call(const std::string& address = "") { return rig.network.open(monitor_subprotocol, address); }
  static Json login(const std::string& word) { return {{"type", "login"}, {"user", "ada"}, {"password", word}}; }

  net::Connection log_in() {
    const net::Connection connection = call();
    EXPECT_EQ(refusal(connection, login(password)), "");
    return connection;
  }

  bool is_closed(net::Connection connection) const { return rig.network.line(connection).closed_because.has_value(); }

  Rig rig;
  Monitor monitor{rig.network, rig.clock, password};
};

TEST_F(Monitoring, NothingIsAnsweredBeforeALoginAndAPlayersOwnIsNone) {
  JsonPeer& player = rig.json();
  player.create("ada");
  for (const char* type : {"overview", "players", "entities", "inspect", "send"}) {
    const net::Connection stranger = call();
    EXPECT_EQ(refusal(stranger, {{"type", type}}), "log in first");
    EXPECT_TRUE(is_closed(stranger));
    EXPECT_EQ(player.ask({{"type", type}})["type"], "refused");
  }
  for (const std::string& word : {std::string(), std::string("correct horse"), player.welcome.value("token", "")})
    EXPECT_EQ(refusal(call(), login(word)), "that is not the monitor's password");
  const net::Connection silent = call();
  for (int nth = 0; nth < 110; ++nth) tick();
  EXPECT_TRUE(is_closed(silent));
}

TEST_F(Monitoring, GuessesAreLimitedForEachAddress) {
  for (uint32_t nth = 0; nth < Monitor::wrong_passwords_per_minute; ++nth) ask(call("192.0.2.1"), login("guess"));
  EXPECT_TRUE(has_words(refusal(call("192.0.2.1"), login(password)), "too many wrong passwords"));
  EXPECT_EQ(refusal(call("192.0.2.2"), login(password)), "");
  rig.clock.time += std::chrono::seconds(15);
  EXPECT_EQ(refusal(call("192.0.2.1"), login(password)), "");
}

TEST_F(Monitoring, GuessesAreLimitedForAWholeIpv6Network) {
  for (uint32_t nth = 1; nth <= 2 * Monitor::wrong_passwords_per_minute; ++nth)
    ask(call("2001:db8:1:" + std::to_string(nth) + "::1"), login("guess"));
  EXPECT_TRUE(has_words(refusal(call("2001:db8:1:ff::1"), login(password)), "too many wrong passwords"));
  EXPECT_EQ(refusal(call("2001:db8:2::1"), login(password)), "");
}

TEST_F(Monitoring, TheMapCountsEveryEntityAndTheBytesAreThoseSent) {
  BitsPeer& player = rig.bits();
  rig.tick(5);
  const Json overview = ask(log_in(), {{"type", "overview"}});
  size_t entities = 0;
  for (const RegionState* region : rig.world->regions().all())
    entities += region->key.is_hold() ? 0 : region->population();
  EXPECT_EQ(overview["workers"][0]["entities"], entities);
  EXPECT_TRUE(std::ranges::any_of(overview["regions"], [&](const Json& region) {
    return region["player"] == std::to_string(player.client.player());
  }));
  EXPECT_EQ(overview["bytes"]["regions gained"], 0);
  EXPECT_GT(overview["bytes"]["openings"], 0);
  EXPECT_GT(overview["bytes"]["streaming"], 0);
}

TEST_F(Monitoring, ACommandFromThePlaygroundIsCheckedAndShowsInTheTrace) {
  JsonPeer& player = rig.guest();
  const Json unit = player.units().front();
  const net::Connection line = log_in();
  EXPECT_EQ(ask(line, {{"type", "inspect"}, {"entity", unit}})["entity"]["owner"], player.welcome["player"]);
  Json stop = {{"type", "send"},
               {"command", "stop"},
               {"player", rig.guest().welcome["player"]},
               {"fields", Json{{"units", {unit}}}.dump()}};
  EXPECT_TRUE(has_words(refusal(line, stop), "yours"));
  const Json at = ask(line, {{"type", "inspect"}, {"entity", unit}})["entity"]["at"];
  const Json sent =
      ask(line, {{"type", "send"},
                 {"command", "move"},
                 {"player", player.welcome["player"]},
                 {"fields", Json{{"units", player.units()}, {"to", {at[0], at[1].get<int>() + 5000}}}.dump()}});
  EXPECT_GE(sent.value("tick", Tick{0}), rig.world->tick()) << sent;
  for (int nth = 0; nth < 20; ++nth) tick();
  const Json seen = ask(line, {{"type", "inspect"}, {"entity", unit}});
  EXPECT_NE(seen["entity"]["at"], at);
  EXPECT_EQ(seen["entity"]["state"]["health"], "60");
  ASSERT_FALSE(seen["trace"].empty());
  EXPECT_EQ(seen["trace"][0]["to"], unit);
}

TEST_F(Monitoring, BadRequestsAreRefusedAndEveryMessageMayBeSentToEveryKind) {
  const net::Connection line = call();
  const Json catalogue = ask(line, login(password));
  for (const char* bad : {"", "[]", "{\"type\":7}", R"({"type":"entities"})", R"({"type":"entities","region":[1]})",
                          R"({"type":"entities","region":[1,2,99999999999]})", R"({"type":"inspect","entity":"x"})",
                          R"({"type":"send"})", R"({"type":"send","command":"move","fields":"[]"})"})
    EXPECT_NE(refusal(line, bad), "") << bad;
  size_t sent = 0;
  for (const auto& [message, fields] : catalogue["messages"].items()) {
    // A realm for each, since some remove what they reach.
    const JsonPeer& player = rig.guest();
    const Json owned = ask(line, {{"type", "entities"}, {"player", player.welcome["player"]}})["entities"];
    std::map<std::string, Json> one_of_each;
    for (const Json& entity : owned) one_of_each[entity["kind"].get<std::string>()] = entity["id"];
    player.hang_up();
    for (const auto& [kind, id] : one_of_each)
      sent += ask(line, {{"type", "send"}, {"message", message}, {"to", id}, {"fields", fields.dump()}}).count("tick");
  }
  EXPECT_GT(sent, 4 * catalogue["messages"].size());
  EXPECT_FALSE(is_closed(line));
}

}  // namespace
}  // namespace myriad::testing
