// A cluster has one lobby and one set of rate limits, whichever gateway a player reaches.
#include "cluster/fake_cluster.h"
#include "frontier/frontier.h"
#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/units/unit.h"
#include "protocol/session/chat.h"
#include "protocol/session/json_frames.h"
#include "sim/query/region_lookup.h"

namespace myriad::cluster {
namespace {

class ClusterLobby : public ::testing::Test {
 protected:
  void start() {
    cluster.start(1, 2);
    ASSERT_TRUE(cluster.run_until([this] { return cluster.total_of("serving") == 2; }));
  }
  FakePlayer& welcomed(size_t gateway, const protocol::Login& login = {.lobby = true}) {
    FakePlayer& player = cluster.add_player(gateway, login);
    EXPECT_TRUE(cluster.run_until([&] { return player.client.is_welcomed(); }));
    return player;
  }
  bool is_done(FakePlayer& player, const auto& request) {
    const Value answer = cluster.ask(player, Value::of(request));
    if (const auto* refused = answer.as<protocol::Refused>()) ADD_FAILURE() << refused->reason;
    return answer.as<protocol::Done>() != nullptr;
  }
  std::string room_made_by(FakePlayer& host, bool listed = true) {
    protocol::CreateRoom setup;
    setup.listed = listed;
    EXPECT_TRUE(is_done(host, setup));
    return host.client.room() != nullptr ? host.client.room()->code : "";
  }
  // The host is on gateway 0 and the guest on gateway 1.
  std::pair<FakePlayer&, FakePlayer&> match_of_two() {
    start();
    FakePlayer& host = welcomed(0);
    FakePlayer& guest = welcomed(1);
    EXPECT_TRUE(is_done(guest, protocol::JoinRoom{room_made_by(host)}));
    EXPECT_TRUE(is_done(host, protocol::StartMatch{}));
    EXPECT_TRUE(cluster.run_until([&] { return a_unit_of(guest).id != Id::none; }));
    return {host, guest};
  }
  static Head a_unit_of(const FakePlayer& player) {
    Head head;
    if (player.client.replica() == nullptr) return head;
    const Player seat = player.client.viewer();
    player.client.replica()->survey(seat).survey.each_owned<frontier::Unit>(seat,
                                                                            [&](const Head& unit) { head = unit; });
    return head;
  }
  // The answer to a JSON request on a new connection.
  std::string first_answer(size_t gateway, const std::string& address, const std::string& request) {
    testing::FakeNetwork& network = cluster.gateways[gateway].network;
    const net::Connection connection = network.open(protocol::json_subprotocol, address);
    network.write(connection, true, request);
    std::vector<std::string> frames;
    // Passwords are hashed in real time.
    EXPECT_TRUE(cluster.run_until([&] { return !(frames = network.read(connection)).empty(); }, 600s));
    cluster.pass_time();
    return frames.empty() ? "" : frames.front();
  }
  void TearDown() override {
    for (const FakePlayer& player : cluster.players) EXPECT_EQ(player.client.totals().mismatches, 0U);
  }

  FakeCluster cluster{frontier::game(), [] { return shipped_world(frontier::game(), "frontier", 50); }};
};

TEST_F(ClusterLobby, ListsAnotherGatewaysRoomsUnlessTheyAreUnlisted) {
  start();
  const std::string listed = room_made_by(welcomed(0));
  room_made_by(welcomed(0), false);
  const Value answer = cluster.ask(welcomed(1), Value::of(protocol::ListRooms{}));
  const auto& rooms = answer.as<protocol::RoomList>()->rooms;
  ASSERT_EQ(rooms.size(), 1U);
  EXPECT_EQ(rooms[0].code, listed);
  EXPECT_EQ(rooms[0].open, 1);
  EXPECT_FALSE(rooms[0].yours);
}

TEST_F(ClusterLobby, APlayerCommandsAndChatsInAnotherGatewaysMatch) {
  const auto [host, guest] = match_of_two();
  EXPECT_EQ(guest.client.viewer(), 2U);
  const Head unit = a_unit_of(guest);
  frontier::Move move;
  move.units = {unit.id};
  move.to = unit.at + Point{tiles(3), 0};
  EXPECT_NE(cluster.ask(guest, Value::of(move)).as<protocol::Accepted>(), nullptr);
  EXPECT_TRUE(cluster.run_until([&] { return a_unit_of(guest).at != unit.at; }, 5s));

  EXPECT_TRUE(is_done(guest, protocol::Say{.text = "to the room"}));
  EXPECT_TRUE(is_done(
      host,
      protocol::Say{.text = "a whisper", .to = protocol::ChatAudience::player, .player = Id{guest.client.player()}}));
  cluster.order(0, {.action = AdminAction::announce, .text = "once"});
  cluster.run_until([] { return false; }, 8s);
  EXPECT_EQ(host.heard<protocol::Chat>().size(), 2U);
  EXPECT_EQ(guest.heard<protocol::Chat>().size(), 2U);
  EXPECT_EQ(guest.heard<protocol::Announcement>().size(), 1U);
  EXPECT_EQ(guest.heard<protocol::Welcome>().size(), 1U);
  EXPECT_EQ(guest.gateway, 1U);
}

TEST_F(ClusterLobby, APlayerWhoReconnectsToAnotherGatewayHasTheirSeat) {
  const auto [host, guest] = match_of_two();
  const Id unit = a_unit_of(host).id;
  cluster.gateways[0].network.close(host.connection, "gone");
  ASSERT_TRUE(cluster.run_until([&] { return host.heard<protocol::Welcome>().size() == 2; }, 5s));
  EXPECT_EQ(host.gateway, 1U);
  EXPECT_EQ(host.heard<protocol::Welcome>()[1].place, protocol::Location::room);
  EXPECT_TRUE(cluster.run_until([&] { return a_unit_of(host).id == unit; }, 5s));
}

TEST_F(ClusterLobby, APlayerLeavesAnotherGatewaysMatchForTheWorld) {
  const auto [host, guest] = match_of_two();
  const Value answer = cluster.ask(guest, Value::of(protocol::EnterWorld{}));
  ASSERT_NE(answer.as<protocol::Welcome>(), nullptr);
  EXPECT_TRUE(cluster.run_until([&] { return a_unit_of(guest).owner == guest.client.player(); }, 5s));
  EXPECT_EQ(guest.client.room(), nullptr);
  EXPECT_FALSE(host.client.room()->seats[1].connected);
}

TEST_F(ClusterLobby, WhatIsInFlightWhenAPlayerLeavesIsAnsweredOnceAndNeverReachesTheWorld) {
  const auto [host, guest] = match_of_two();
  const Value stop = Value::of(frontier::Stop{{{a_unit_of(guest).id}}});
  const uint64_t answered = guest.client.request(stop);
  ASSERT_TRUE(cluster.run_until([&] { return guest.client.unanswered() == 0; }));
  const uint64_t command = guest.client.request(stop);
  const uint64_t chat = guest.client.request(Value::of(protocol::Say{.text = "goodbye"}));
  cluster.ask(guest, Value::of(protocol::EnterWorld{}));
  cluster.run_until([] { return false; }, 2s);
  for (const uint64_t request : {answered, command, chat})
    EXPECT_EQ(std::ranges::count(guest.replies, request, &protocol::Reply::reply_to), 1) << request;
  const auto reply = std::ranges::find(guest.replies, command, &protocol::Reply::reply_to);
  EXPECT_EQ(reply->body.as<protocol::Refused>()->reason, "you left the room before it answered");
}

TEST_F(ClusterLobby, ARefusedJoinLeavesThePlayerInTheWorld) {
  cluster.gateway_options.lobby.limits.spectators = 0;
  start();
  const std::string code = room_made_by(welcomed(0));
  FakePlayer& player = welcomed(1, {});
  for (const auto& [asked, cause] : {std::pair(code, "the room is full"), {"NOSUCH", "there is no room"}}) {
    const Value answer = cluster.ask(player, Value::of(protocol::JoinRoom{asked, true}));
    ASSERT_NE(answer.as<protocol::Refused>(), nullptr);
    EXPECT_NE(answer.as<protocol::Refused>()->reason.find(cause), std::string::npos);
  }
  const Tick tick = player.client.replica()->tick();
  EXPECT_TRUE(cluster.run_until([&] { return player.client.replica()->tick() > tick + 5; }, 2s));
  EXPECT_EQ(player.heard<protocol::Welcome>().size(), 1U);
}

TEST_F(ClusterLobby, ASeatIsShownAsAwayOnceItsGatewayDies) {
  const auto [host, guest] = match_of_two();
  guest.has_given_up = true;
  cluster.gateways[1].process->kill();
  EXPECT_TRUE(cluster.run_until([&] { return !host.client.room()->seats[1].connected; }, 10s));
}

TEST_F(ClusterLobby, ALostMessageEndsTheConnectionInsteadOfSpoilingTheStream) {
  const auto [host, guest] = match_of_two();
  const net::Connection connection = guest.connection;
  cluster.gateways[1].process->cut_off_until = cluster.site.now() + 300ms;
  ASSERT_TRUE(cluster.run_until([&] { return guest.gateway == 0; }, 2s));
  EXPECT_EQ(cluster.gateways[1].network.line(connection).closed_because, "the room's server is out of reach");
}

TEST_F(ClusterLobby, DeletingAnAccountTakesItOutOfAnotherGatewaysMatch) {
  const auto [host, guest] = match_of_two();
  EXPECT_FALSE(
      cluster.order(0, {.action = AdminAction::delete_account, .player = std::to_string(guest.client.player())})
          .refused);
  EXPECT_TRUE(is_done(host, protocol::Say{.text = "anyone there?"}));
  EXPECT_TRUE(cluster.run_until([&] { return guest.has_given_up && !host.client.room()->seats[1].connected; }, 2s));
}

TEST_F(ClusterLobby, AnAddressHasOneAllowanceOfLoginsOnAllGateways) {
  cluster.gateway_options.limits.logins_per_minute = 2;
  start();
  const std::string login = R"({"type": "login", "id": 1, "lobby": true})";
  EXPECT_NE(first_answer(0, "192.0.2.1", login).find("welcome"), std::string::npos);
  EXPECT_NE(first_answer(0, "192.0.2.1", login).find("welcome"), std::string::npos);
  EXPECT_NE(first_answer(1, "192.0.2.1", login).find("too many logins"), std::string::npos);
  EXPECT_NE(first_answer(1, "192.0.2.2", login).find("welcome"), std::string::npos);
}

TEST_F(ClusterLobby, AnAccountHasOneAllowanceOfWrongPasswordsOnAllGateways) {
  cluster.gateway_options.limits.wrong_passwords_per_hour = 10;
  start();
  first_answer(
      0, "192.0.2.1",
      R"({"type": "login", "id": 1, "lobby": true, "name": "ada", "password": "correct horse", "create": true})");
  const std::string guess = R"({"type": "login", "id": 1, "name": "ada", "password": "a wrong guess"})";
  EXPECT_NE(first_answer(0, "192.0.2.9", guess).find("wrong name or password"), std::string::npos);
  EXPECT_NE(first_answer(1, "192.0.2.9", guess).find("too many wrong passwords"), std::string::npos);
}

}  // namespace
}  // namespace myriad::cluster
