#include "match_rig.h"

namespace myriad::testing {
namespace {

Json latest(JsonPeer& peer, const std::string& type) {
  peer.heard(type);
  const auto found = std::find_if(peer.inbox.rbegin(), peer.inbox.rend(),
                                  [&](const Json& message) { return message["type"] == type; });
  return found == peer.inbox.rend() ? Json() : *found;
}

JsonPeer& json_visitor(Rig& rig, const std::string& address = "") {
  JsonPeer& peer = rig.json(address);
  EXPECT_EQ(peer.log_in({{"lobby", true}})["place"], "lobby");
  return peer;
}

std::string make_room(JsonPeer& host, Json plan = Json::object()) {
  plan["type"] = "create_room";
  EXPECT_EQ(host.ask(plan)["type"], "done");
  return latest(host, "room")["code"];
}

// The texts of the chat that has come since the last call.
std::vector<std::string> overheard(JsonPeer& peer) {
  peer.heard("");
  std::vector<std::string> texts;
  for (const Json& message : peer.inbox) {
    if (message["type"] == "chat") texts.push_back(message["text"]);
  }
  std::erase_if(peer.inbox, [](const Json& message) { return message["type"] == "chat"; });
  return texts;
}

using Texts = std::vector<std::string>;

TEST(Lobby, AJsonClientMakesARoomAndPlaysItsMatch) {
  MatchRig rig({.lobby = {.maps = {{"plain.map", {Terrain({96, 96}), {}}}}}});
  JsonPeer& host = json_visitor(rig);
  EXPECT_EQ(rig.owned_by(player_in(host.welcome)), 0U) << "a visitor is given no start in the world";
  const Json seats = Json::parse(R"([{"team":1},{"team":2,"computer":true},{"team":1}])");
  std::string code = make_room(host, {{"title", "Ours"}, {"map", "plain.map"}, {"seats", seats}});

  JsonPeer& guest = rig.json();
  code[0] = static_cast<char>(std::tolower(code[0]));
  EXPECT_EQ(guest.log_in({{"room", code}})["place"], "room");
  EXPECT_EQ(latest(guest, "room")["seat"], 3);
  EXPECT_TRUE(is_refusal(guest.ask({{"type", "start_match"}}), "only the host"));
  EXPECT_TRUE(is_refusal(guest.ask({{"type", "set_room"}}), "only the host"));
  EXPECT_TRUE(is_refusal(guest.ask({{"type", "take_seat"}, {"seat", 2}}), "seat 2 is taken"));
  EXPECT_TRUE(is_refusal(guest.ask({{"type", "look"}}), "no place"));
  guest.ask({{"type", "take_seat"}, {"seat", 3}, {"team", 2}});
  EXPECT_EQ(latest(host, "room")["seats"][2]["team"], 2);
  EXPECT_EQ(host.ask({{"type", "start_match"}})["type"], "done");

  Json own = Json::array();
  const Json seen = guest.ask({{"type", "look"}});
  for (const Json& entity : seen.at("entities")) {
    if (entity["owner"] == "3") own.push_back(entity["id"]);
  }
  EXPECT_EQ(guest.ask({{"type", "move"}, {"units", own}, {"to", {48'000, 48'000}}})["type"], "accepted");
  EXPECT_TRUE(is_refusal(guest.ask({{"type", "move"}, {"units", own}, {"to", {100'000, 0}}}), "96 by 96"));
  EXPECT_TRUE(is_refusal(host.ask({{"type", "stop"}, {"units", own}}), "is not yours"));
  EXPECT_EQ(latest(guest, "ground_edit")["x"], 3) << "the seat's briefing";

  deciding_tick = 0;
  rig.tick();
  const Json score = latest(guest, "score");
  EXPECT_EQ(score["ending"], "decided");
  EXPECT_EQ(score["seats"][0]["fate"], "won");
  EXPECT_EQ(score["seats"][1],
            Json::parse(R"({"name":"Computer 2","team":2,"fate":"lost","scores":[{"name":"tens","points":20}]})"));
  EXPECT_EQ(guest.ask({{"type", "list_rooms"}})["replays"][0]["name"], score["replay"]);
  EXPECT_TRUE(json_visitor(rig).ask({{"type", "list_rooms"}})["replays"].empty()) << "it was not listed";
}

TEST(Lobby, RefusesBadPlansAndShowsOnlyListedRooms) {
  MatchRig rig;
  JsonPeer& peer = json_visitor(rig);
  const auto create = [&](const std::string& field, const Json& value) {
    return peer.ask({{"type", "create_room"}, {field, value}});
  };
  EXPECT_TRUE(is_refusal(create("map", "../../etc/passwd"), "offers no map"));
  EXPECT_TRUE(is_refusal(create("victory", "luck"), "expected one of conquest"));
  EXPECT_TRUE(is_refusal(create("title", "two\nlines"), "one line"));
  EXPECT_TRUE(is_refusal(create("seats", std::vector<Json>(9, Json::object())), "the limit is 8"));
  EXPECT_TRUE(is_refusal(peer.ask({{"type", "join_room"}, {"code", "NOWHERE"}}), "no room"));
  EXPECT_TRUE(is_refusal(peer.ask({{"type", "pause"}}), "in no room"));
  EXPECT_TRUE(is_refusal(peer.ask({{"type", "stop"}, {"units", {"1"}}}), "neither the world nor a match"));
  make_room(json_visitor(rig));
  const std::string listed = make_room(json_visitor(rig), {{"listed", true}});
  const Json rooms = peer.ask({{"type", "list_rooms"}})["rooms"];
  ASSERT_EQ(rooms.size(), 1U);
  EXPECT_EQ(rooms[0]["code"], listed);
  EXPECT_EQ(rooms[0]["open"], 1);

  JsonPeer& late = rig.json();
  EXPECT_EQ(late.log_in({{"room", "GONE"}})["place"], "lobby");
  EXPECT_TRUE(has_words(late.heard("left")["reason"], "no room"));
}

TEST(Lobby, KeepsItsLimits) {
  MatchRig rig({.lobby = {.limits = {.rooms = 3, .playing = 1, .rooms_per_address = 1, .spectators = 1}}});
  JsonPeer& first = json_visitor(rig, "192.0.2.1");
  const std::string code = make_room(first);
  EXPECT_TRUE(is_refusal(json_visitor(rig, "192.0.2.1").ask({{"type", "create_room"}}), "1 an address"));
  JsonPeer& second = json_visitor(rig);
  make_room(second);
  make_room(json_visitor(rig));
  EXPECT_TRUE(is_refusal(json_visitor(rig).ask({{"type", "create_room"}}), "3 rooms"));
  EXPECT_EQ(first.ask({{"type", "start_match"}})["type"], "done");
  EXPECT_TRUE(is_refusal(second.ask({{"type", "start_match"}}), "1 matches at once"));
  const Json watch = {{"type", "join_room"}, {"code", code}, {"watch", true}};
  EXPECT_EQ(json_visitor(rig).ask(watch)["type"], "done");
  EXPECT_TRUE(is_refusal(json_visitor(rig).ask(watch), "1 spectators"));

  for (uint32_t sent = 0; sent < 10 * CostlyRequestLimit::per_second; ++sent) second.send(R"({"type":"list_rooms"})");
  rig.tick();
  EXPECT_TRUE(is_refusal(second.heard("refused"), "too many lobby requests"));
}

TEST(Lobby, ARoomPassesToAnotherHostAndClosesWhenEmpty) {
  MatchRig rig;
  JsonPeer& host = json_visitor(rig);
  JsonPeer& guest = rig.json();
  guest.log_in({{"room", make_room(host)}});
  host.hang_up();
  EXPECT_EQ(latest(guest, "room")["seats"][0]["connected"], false);
  EXPECT_EQ(latest(guest, "room")["host"], host.welcome["player"]);
  rig.tick(2, std::chrono::seconds(MatchLimits().seconds_away));
  EXPECT_EQ(latest(guest, "room")["seats"][0]["player"], "0");
  EXPECT_EQ(latest(guest, "room")["host"], guest.welcome["player"]);
  EXPECT_EQ(rig.metric("myriad_rooms"), 1);
  guest.ask({{"type", "leave_room"}});
  rig.tick();
  EXPECT_EQ(rig.metric("myriad_rooms"), 0);
}

TEST(Lobby, AConnectionGoesFromTheWorldToAMatchAndBack) {
  MatchRig rig;
  BitsPeer& peer = rig.bits(1);
  rig.tick(3);
  ASSERT_TRUE(peer.is_current());
  EXPECT_TRUE(is_done(peer.ask(Value::of(protocol::CreateRoom{}))));
  EXPECT_EQ(peer.client.world(), nullptr);
  EXPECT_TRUE(is_done(peer.ask(Value::of(protocol::StartMatch{}))));
  rig.play(20);
  EXPECT_NE(stream_of(peer.client), nullptr);
  EXPECT_EQ(peer.client.viewer(), 1U);
  EXPECT_NE(peer.ask(Value::of(protocol::EnterWorld{})).as<protocol::Welcome>(), nullptr);
  rig.tick(30);
  EXPECT_TRUE(peer.is_current());
  EXPECT_EQ(peer.client.viewer(), peer.client.player());
  EXPECT_EQ(rig.recording(rig.replays).header.score.ending, protocol::MatchEnding::abandoned);
}

TEST(Lobby, AServerWithoutAWorldWelcomesEveryoneToTheLobby) {
  MatchRig rig({.lobby = {.world = false}});
  JsonPeer& peer = rig.guest();
  EXPECT_EQ(peer.welcome["place"], "lobby");
  EXPECT_TRUE(is_refusal(peer.ask({{"type", "enter_world"}}), "no world"));
  EXPECT_TRUE(
      has_words(rig.order({.action = AdminAction::remove, .player = peer.welcome["player"]}).message, "no world"));
}

TEST(Chat, ReachesItsAudienceAndNobodyElse) {
  MatchRig rig;
  JsonPeer& settler = rig.guest();
  JsonPeer& neighbour = rig.guest();
  JsonPeer& idler = json_visitor(rig);
  JsonPeer& host = json_visitor(rig);
  const std::string code = make_room(host, {{"seats", Json::parse(R"([{"team":1},{"team":1},{"team":2}])")}});
  JsonPeer& ally = rig.json();
  JsonPeer& enemy = rig.json();
  for (JsonPeer* peer : {&ally, &enemy}) peer->log_in({{"room", code}});

  settler.ask({{"type", "say"}, {"text", "world"}});
  settler.ask({{"type", "say"}, {"text", "alone"}, {"to", "allies"}});
  settler.ask({{"type", "say"}, {"text", "<b>psst</b>"}, {"to", "player"}, {"player", enemy.welcome["player"]}});
  host.ask({{"type", "say"}, {"text", "room"}});
  host.ask({{"type", "start_match"}});
  host.ask({{"type", "say"}, {"text", "team"}, {"to", "allies"}});
  EXPECT_EQ(neighbour.heard("chat")["name"], "Guest " + settler.welcome["player"].get<std::string>());
  EXPECT_EQ(overheard(settler), (Texts{"world", "alone", "<b>psst</b>"}));
  EXPECT_EQ(overheard(neighbour), Texts{"world"});
  EXPECT_EQ(overheard(idler), Texts{});
  EXPECT_EQ(overheard(ally), (Texts{"room", "team"}));
  EXPECT_EQ(overheard(enemy), (Texts{"<b>psst</b>", "room"}));
}

TEST(Chat, ABlockLastsWithTheAccount) {
  const ScratchFolder folder;
  Rig rig({.accounts_file = folder.path / "accounts.db"});
  const Json pest = rig.json().create("pest")["player"];
  JsonPeer& before = rig.json();
  before.create("ada");
  EXPECT_TRUE(is_refusal(before.ask({{"type", "block"}, {"player", "999"}}), "no player 999"));
  EXPECT_EQ(before.ask({{"type", "block"}, {"player", pest}})["players"][0]["name"], "pest");
  rig.restart();

  JsonPeer& ada = rig.json();
  JsonPeer& talker = rig.json();
  ada.create("ada");
  talker.create("pest");
  talker.ask({{"type", "say"}, {"text", "unheard"}});
  EXPECT_EQ(
      talker.ask({{"type", "say"}, {"text", "psst"}, {"to", "player"}, {"player", ada.welcome["player"]}})["type"],
      "done");
  EXPECT_EQ(ada.ask({{"type", "block"}})["players"].size(), 1U);
  EXPECT_TRUE(ada.ask({{"type", "block"}, {"player", pest}, {"blocked", false}})["players"].empty());
  talker.ask({{"type", "say"}, {"text", "heard"}});
  EXPECT_EQ(overheard(ada), Texts{"heard"});
  const Json names = ada.ask({{"type", "names"}, {"players", {pest, "1"}}})["players"];
  EXPECT_EQ(names[0]["name"], "pest");
  EXPECT_EQ(names[1]["name"], "Computer 1");
}

TEST(Chat, KeepsItsLimitsAndTheOperatorsMute) {
  Rig rig;
  JsonPeer& peer = rig.json();
  peer.create("ada");
  const auto say = [&](const std::string& text) { return peer.ask({{"type", "say"}, {"text", text}}); };
  EXPECT_TRUE(is_refusal(say(std::string(protocol::most_chat_bytes + 1, 'a')), "500"));
  for (const char* text : {"  ", "a\nb", "a\x1b[2J", "a\xe2\x80\xa8"}) EXPECT_TRUE(is_refusal(say(text), "one line"));
  for (int line = 0; line < 5; ++line) EXPECT_EQ(say("Zoë 李雷 🙂")["type"], "done");
  EXPECT_TRUE(is_refusal(say("more"), "30 lines a minute"));
  rig.tick(30);
  rig.order({.action = AdminAction::mute, .player = "ada"});
  EXPECT_TRUE(is_refusal(say("more"), "muted"));
  EXPECT_TRUE(is_refusal(peer.ask({{"type", "create_room"}, {"title", "more"}}), "muted"));
  rig.order({.action = AdminAction::unmute, .player = "ada"});
  EXPECT_EQ(say("more")["type"], "done");
  EXPECT_EQ(overheard(peer).size(), 6U);
}

}  // namespace
}  // namespace myriad::testing
