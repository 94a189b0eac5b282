// One address, or one network, cannot use up what all players share.
#include <fmt/core.h>

#include "base/files.h"
#include "match_rig.h"

namespace myriad::testing {
namespace {

// Each in another /56 of one /48.
std::string in_one_site(unsigned number) { return fmt::format("2001:db8:1:{:x}00::1", number + 1); }

JsonPeer& guest_from(Rig& rig, const std::string& address) {
  JsonPeer& peer = rig.json(address);
  EXPECT_EQ(peer.log_in({{"lobby", true}})["type"], "welcome") << peer.welcome;
  return peer;
}

Json ask_to(JsonPeer& peer, const std::string& type, Json fields = Json::object()) {
  fields["type"] = type;
  return peer.ask(std::move(fields));
}

// Returns the replay's name.
std::string start_and_leave(Rig& rig, JsonPeer& host) {
  EXPECT_EQ(ask_to(host, "create_room", {{"listed", true}})["type"], "done");
  EXPECT_EQ(ask_to(host, "start_match")["type"], "done");
  ask_to(host, "leave_room");
  rig.tick(1, std::chrono::seconds(5));
  return ask_to(host, "list_rooms")["replays"][0]["name"];
}

std::map<std::string, size_t> count_by_source(RecordingStore& shelf) {
  std::map<std::string, size_t> counts;
  shelf.browse(
      [&](const std::string& /*name*/, const protocol::RecordingHeader& /*header*/, const std::string& source) {
        ++counts[source];
        return true;
      });
  return counts;
}

TEST(FairShares, ThirtyGuestsFromOneAddressOrNetworkLeavePublicChatToOthers) {
  for (const bool network : {false, true}) {
    Rig rig;
    std::vector<JsonPeer*> crowd;
    crowd.reserve(30);
    for (unsigned nth = 0; nth < 30; ++nth) crowd.push_back(&guest_from(rig, network ? in_one_site(nth) : "192.0.2.1"));
    JsonPeer& other = guest_from(rig, "192.0.2.2");
    for (int round = 0; round < 10; ++round) {
      rig.tick(1, std::chrono::seconds(2));
      for (const JsonPeer* peer : crowd) {
        for (int line = 0; line < 2; ++line) peer->send(R"({"type":"say","text":"noise"})");
      }
      EXPECT_EQ(ask_to(other, "say", {{"text", "hello"}})["type"], "done");
    }
    EXPECT_TRUE(is_refusal(crowd.back()->heard("refused"), "from your address: the limit is 60 lines a minute"));
    EXPECT_EQ(ask_to(*crowd.back(), "say", {{"text", "psst"}, {"to", "allies"}})["type"], "done");
  }
}

TEST(FairShares, RoomsAndMatchesCountByPrefix) {
  MatchRig rig({.lobby = {.limits = {.playing = 4, .rooms_per_address = 1}}});
  const auto create = [&](const std::string& address) { return ask_to(guest_from(rig, address), "create_room"); };
  EXPECT_EQ(create("2001:db8:1::1")["type"], "done");
  EXPECT_TRUE(is_refusal(create("2001:db8:1::2"), "1 an address"));
  EXPECT_EQ(create("2001:db8:1:1::1")["type"], "done");
  EXPECT_TRUE(is_refusal(create("2001:db8:1:2::1"), "2 a network"));
  for (unsigned nth = 0; nth < 2; ++nth) {
    EXPECT_EQ(create(in_one_site(nth))["type"], "done");
    EXPECT_EQ(ask_to(rig.json_peers.back(), "start_match")["type"], "done");
  }
  EXPECT_TRUE(is_refusal(create(in_one_site(2)), "4 a network"));
  EXPECT_TRUE(is_refusal(ask_to(rig.json_peers.front(), "start_match"), "too many matches: the limit is 2"));
  EXPECT_EQ(create("2001:db8:2::1")["type"], "done");
  EXPECT_EQ(ask_to(rig.json_peers.back(), "start_match")["type"], "done");
}

TEST(FairShares, AnAddressStartsOnlySoManyMatchesAMinute) {
  MatchRig rig({.lobby = {.limits = {.starts_per_minute = 2}}});
  for (int nth = 0; nth < 2; ++nth) start_and_leave(rig, guest_from(rig, "192.0.2.1"));
  JsonPeer& host = guest_from(rig, "192.0.2.1");
  ask_to(host, "create_room");
  EXPECT_TRUE(is_refusal(ask_to(host, "start_match"), "2 a minute"));
  start_and_leave(rig, guest_from(rig, "192.0.2.2"));
  rig.tick(1, std::chrono::seconds(30));
  EXPECT_EQ(ask_to(host, "start_match")["type"], "done");
}

TEST(FairShares, AnAddressHasHalfOfARoomsSpectatorsHoweverItGetsThere) {
  MatchRig rig({.lobby = {.limits = {.spectators = 4}}});
  JsonPeer& host = guest_from(rig, "192.0.2.2");
  ask_to(host, "create_room");
  const Json watch = {{"code", host.heard("room")["code"]}, {"watch", true}};
  for (unsigned nth = 0; nth < 2; ++nth)
    EXPECT_EQ(ask_to(guest_from(rig, in_one_site(nth)), "join_room", watch)["type"], "done");
  JsonPeer& third = guest_from(rig, in_one_site(2));
  EXPECT_TRUE(is_refusal(ask_to(third, "join_room", watch), "from your address"));
  EXPECT_EQ(ask_to(third, "join_room", {{"code", watch["code"]}})["type"], "done");
  EXPECT_TRUE(is_refusal(ask_to(third, "take_seat", {{"seat", 0}}), "from your address"));
  EXPECT_EQ(ask_to(guest_from(rig, "192.0.2.3"), "join_room", watch)["type"], "done");
}

TEST(FairShares, AnAddressFillsHalfOfTheListOfReplaysAtMost) {
  MatchRig rig;
  const std::string earlier = start_and_leave(rig, guest_from(rig, "192.0.2.2"));
  JsonPeer& pest = guest_from(rig, in_one_site(0));
  for (size_t nth = 0; nth < Lobby::most_replays_listed; ++nth) start_and_leave(rig, pest);
  const Json listed = ask_to(guest_from(rig, "192.0.2.3"), "list_rooms")["replays"];
  EXPECT_EQ(listed.size(), Lobby::most_replays_listed / 2 + 1);
  EXPECT_EQ(listed.back()["name"], earlier);
  EXPECT_EQ(ask_to(pest, "list_rooms")["replays"].size(), Lobby::most_replays_listed);
  EXPECT_EQ(count_by_source(rig.replays)["2001:db8:1::/48"], Lobby::most_replays_listed);
}

TEST(FairShares, ADesyncReportCountsAgainstItsSender) {
  LockstepRig rig;
  const std::vector<BitsPeer*> peers = rig.start_match(1);
  BitsPeer& sender = rig.bits_peers.emplace_back(BitsPeer{rig, Client({&rig.game}, 9)});
  sender.connection = rig.network.open(protocol::binary_subprotocol, in_one_site(0));
  sender.client.log_in({.room = peers[0]->client.room()->code});
  rig.tick(10);
  sender.client.request(Value::of(protocol::DesyncDump{.tick = sender.client.world()->tick(), .last = true}));
  rig.tick(3);
  EXPECT_EQ(count_by_source(rig.desyncs), (std::map<std::string, size_t>{{"2001:db8:1::/48", 1}}));
}

TEST(FairShares, OneSourcePushesOutOnlyItsShareOfAShelfEvenAcrossRestarts) {
  MatchRig rig;
  const protocol::Recording recording = rig.recording(rig.replays, start_and_leave(rig, guest_from(rig, "")));
  const ScratchFolder folder;
  const uint64_t room_for_16 = protocol::write_recording(recording).size() * 16;
  int made = 0;
  const auto add = [&](int count, const std::function<std::string()>& source) {
    RecordingStore shelf(folder.path, ".replay", room_for_16);
    for (; count > 0; --count) shelf.put(std::to_string(++made), recording, source());
  };
  add(16, [&] { return fmt::format("198.51.100.{}", made); });
  for (int restart = 0; restart < 3; ++restart) add(20, [] { return "192.0.2.1"; });
  {
    RecordingStore shelf(folder.path, ".replay", room_for_16);
    EXPECT_EQ(count_by_source(shelf)["192.0.2.1"], 2U);
    EXPECT_EQ(count_by_source(shelf).size(), 15U);
    EXPECT_NE(shelf.fetch(std::to_string(made) + ".replay"), nullptr);
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path), {}), 32);
}

TEST(FairShares, ASourceFileOfVersionOneIsReadAndAnyOtherIsPassedOver) {
  const ScratchFolder folder;
  for (const auto& [name, text] : {std::pair{"a", "1 2001:db8::/48\n"}, {"b", "2 192.0.2.1\n"}, {"c", ""}}) {
    write_file(folder.path / fmt::format("{}.replay", name), "");
    write_file(folder.path / fmt::format("{}.replay.source", name), text);
  }
  write_file(folder.path / "removed.replay.source", "1 192.0.2.1\n");
  RecordingStore shelf(folder.path, ".replay", 1000);
  EXPECT_EQ(count_by_source(shelf), (std::map<std::string, size_t>{{"", 2}, {"2001:db8::/48", 1}}));
  EXPECT_FALSE(exists(folder.path / "removed.replay.source"));
}

TEST(Seats, WhoeverHasPlayedASeatCanReturnToThatOneAlone) {
  MatchRig rig;
  JsonPeer& host = guest_from(rig, "");
  JsonPeer& player = guest_from(rig, "");
  ask_to(host, "create_room", {{"seats", std::vector<Json>(3, Json::object())}});
  const Json code = host.heard("room")["code"];
  ask_to(player, "join_room", {{"code", code}});
  EXPECT_EQ(ask_to(player, "take_seat", {{"seat", 3}})["type"], "done") << "any seat will do before the start";
  ask_to(host, "start_match");
  const auto seat_on_return = [&](bool watch) {
    ask_to(player, "leave_room");
    player.inbox.clear();
    ask_to(player, "join_room", {{"code", code}, {"watch", watch}});
    return player.heard("room")["seat"];
  };
  EXPECT_EQ(seat_on_return(false), 3) << "though seat 2 is the first that is open";
  EXPECT_EQ(seat_on_return(true), 3);
  EXPECT_TRUE(is_refusal(ask_to(player, "take_seat", {{"seat", 2}}), "cannot be changed"));
}

}  // namespace
}  // namespace myriad::testing
