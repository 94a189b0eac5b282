#include "frontier/frontier.h"
#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/units/combat.h"
#include "protocol/session/frames.h"
#include "protocol/session/json_frames.h"
#include "rig.h"
#include "sim/query/region_lookup.h"

namespace myriad::testing {
namespace {

Json stop_order(const Json& units) { return {{"type", "stop"}, {"units", units}}; }

Value stop_command(const BitsPeer& peer) { return Value::of(frontier::Stop{{peer.units()}}); }

size_t marks_of(const Rig& rig, uint64_t request) {
  return static_cast<size_t>(std::ranges::count(rig.journal.marks, request, &AppliedRequest::request));
}

TEST(Commands, AreAcknowledgedAndShownOnlyOnceDurable) {
  Rig rig;
  BitsPeer& peer = rig.bits();
  peer.client.request(stop_command(peer));
  peer.exchange();
  rig.journal.stalled = true;
  const Tick before = rig.world->tick();
  rig.tick(5);
  EXPECT_TRUE(peer.heard<protocol::Accepted>().empty());
  EXPECT_EQ(peer.client.replica()->world().tick(), before);
  rig.journal.stalled = false;
  rig.tick();
  EXPECT_EQ(peer.heard<protocol::Accepted>().at(0).tick, before + 1);
}

TEST(Commands, SentRightAfterTheLoginWaitForTheWelcome) {
  Rig rig;
  JsonPeer& peer = rig.json();
  peer.send(R"({"type":"login","id":1,"name":"ada","password":"correct horse","create":true})");
  peer.send(R"({"type":"look","id":2})");
  EXPECT_FALSE(peer.await(2).at("entities").empty());
}

TEST(Commands, AClientCannotSendAMessageOrAnEventOrForgeASender) {
  Rig rig;
  JsonPeer& ada = rig.guest();
  JsonPeer& eve = rig.guest();
  for (const char* type : {"strike", "leg", "moved", "transfer", "removal", "unit"})
    EXPECT_TRUE(is_refusal(eve.ask({{"type", type}}), "type: found")) << type;
  for (const char* key : {"sender", "player", "asker"}) {
    Json forged = stop_order(ada.units());
    forged[key] = ada.welcome.at("player");
    EXPECT_TRUE(is_refusal(eve.ask(forged), key));
  }
  // In bits, no number names a message: the first past the commands ends the connection.
  const std::vector<const Type*> requests = protocol::request_types(&rig.game);
  for (const MessageType& body : rig.game.bodies)
    EXPECT_EQ(std::ranges::count(requests, body.type), 0) << body.type->name;
  const std::string strike = protocol::request_frame(&rig.game, {1, Value::of(frontier::Strike{100})});
  EXPECT_TRUE(has_words(protocol::read_request_frame(rig.game, strike).error(), "no known type"));
}

TEST(Commands, InJsonAHeroTakesAnItemAndGoesIntoACave) {
  Rig rig;
  JsonPeer& ada = rig.guest();
  const Player player = player_in(ada.welcome);
  const Point home = Survey(*rig.world).find(Id{std::stoull(ada.units().at(0).get<std::string>())}).head->at;
  const auto grant = [&](const std::string& kind, Player owner) {
    const Id id = derive_id(Id{owner}, rig.world->tick(), 0);
    std::vector<EntityCopy> entity_copies = rig.world->regions().find(region_of(home))->entity_copies();
    const Value state = rig.game.make(rig.world->charter().settings, kind, home);
    entity_copies.push_back(newborn(rig.game, id, {.body = state, .at = home, .owner = owner}));
    rig.world->put_region(region_of(home), std::move(entity_copies));
    rig.tick();
    return std::to_string(raw(id));
  };
  const auto seen = [&](const std::string& id) {
    const Json look = ada.ask({{"type", "look"}});
    for (const Json& entity : look.at("entities")) {
      if (entity.at("id") == id) return entity;
    }
    return Json::object();
  };
  const std::string hero = grant("seer", player);
  const std::string gem = grant("gem", 0);
  const std::string cave = grant("cave", 0);
  EXPECT_EQ(ada.ask({{"type", "take"}, {"units", {hero}}, {"target", gem}}).at("type"), "accepted");
  rig.tick(20);
  EXPECT_EQ(ada.ask({{"type", "enter"}, {"units", {hero}}, {"target", cave}}).at("type"), "accepted");
  rig.tick(40);
  EXPECT_EQ(seen(gem).value("in", ""), hero);
  EXPECT_FALSE(seen(gem).contains("at"));
  EXPECT_EQ(seen(hero).value("map", ""), cave);
  EXPECT_EQ(ada.heard("moved").at("what"), gem);
}

TEST(Commands, NobodyCommandsOrSeesWhatIsNotTheirs) {
  Rig rig;
  JsonPeer& ada = rig.guest();
  JsonPeer& eve = rig.guest();
  const Json adas = ada.units();
  EXPECT_TRUE(is_refusal(rig.json().ask(stop_order(adas)), "log in first"));
  EXPECT_TRUE(is_refusal(rig.json().ask({{"type", "look"}}), "log in first"));
  EXPECT_TRUE(eve.units(false).empty());
  // A unit out of sight cannot be told from one that does not exist.
  EXPECT_TRUE(
      is_refusal(eve.ask(stop_order(Json::array({adas[0]}))), "unit " + adas[0].get<std::string>() + " is not yours"));
  EXPECT_TRUE(is_refusal(eve.ask(stop_order({"12"})), "unit 12 is not yours"));
  EXPECT_TRUE(is_refusal(eve.ask({{"type", "attack"}, {"units", eve.units()}, {"target", adas[0]}}), "cannot see"));

  // Far from both armies, or they would kill the newcomers.
  Point meeting = tile_centre(40, 40);
  while (rig.world->terrain().blocked(tile_of(meeting.x), tile_of(meeting.y))) meeting.x += tiles(1);
  const auto send_worker = [&](const JsonPeer& peer) {
    return rig.order(
        {.action = AdminAction::grant, .player = peer.welcome["player"], .text = "worker", .at = {meeting}});
  };
  const std::string in_sight = std::to_string(raw(send_worker(ada).entities.at(0)));
  send_worker(eve);
  ASSERT_EQ(eve.units(false), Json::array({in_sight}));
  Json mixed = eve.units();
  mixed.push_back(in_sight);
  EXPECT_TRUE(is_refusal(eve.ask(stop_order(mixed)), "is not yours"));
  const Json seen = eve.ask({{"type", "look"}});
  for (const Json& entity : seen["entities"])
    EXPECT_EQ(entity.contains("activity"), entity["owner"] == eve.welcome["player"]);
  EXPECT_EQ(rig.metric("myriad_commands_accepted_total"), 0);
}

TEST(Commands, BadJsonGetsAReasonAndAnotherTry) {
  Rig rig;
  JsonPeer& peer = rig.guest();
  const Json units = peer.units();
  for (const auto& [text, words] :
       std::vector<std::pair<std::string, std::string>>{{"{", "not valid JSON"},
                                                        {"[]", "JSON object"},
                                                        {std::string(100, '['), "nested more than 16"},
                                                        {R"({"type":"dance"})", "expected one of"},
                                                        {R"({"type":"look","id":-1})", "id:"},
                                                        {R"({"type":"move","units":["1"]})", "to: missing"},
                                                        {R"({"type":"stop","units":[1]})", "units[0]"}}) {
    peer.inbox.clear();
    peer.send(text);
    rig.tick();
    EXPECT_TRUE(is_refusal(peer.heard("refused"), words)) << text;
  }
  EXPECT_TRUE(is_refusal(peer.ask({{"type", "move"}, {"units", units}, {"to", {-5, 99'000'000}}}), "off the map"));
  EXPECT_EQ(peer.ask(stop_order(units))["type"], "accepted");
}

TEST(Commands, AMessageCutShortOrOverlongHarmsOnlyItsSender) {
  Rig rig({}, "battle", 100);
  BitsPeer& bystander = rig.bits();
  JsonPeer& member = rig.guest();
  const Game& game = frontier::game();
  const protocol::Login login = {.token = member.welcome["token"], .rules = {protocol::rules_hash(game)}};
  const std::vector<Id> units = {Id{std::stoull(member.units()[0].get<std::string>())}};
  std::vector<Value> messages = {Value::of(login), Value::of(protocol::Register{"ada", "correct horse"}),
                                 Value::of(protocol::Resend{{Point{}}}),
                                 Value::of(frontier::Move{{units}, tile_centre(9, 9)})};
  for (const Type* type : protocol::request_types(&game)) messages.emplace_back(*type, type->copy(type->blank));
  for (const Value& message : messages) {
    for (const bool json : {false, true}) {
      const std::string whole =
          json ? protocol::json_reply({0, message}) : protocol::request_frame(&game, {1000, message});
      for (size_t length = 0; length <= whole.size(); ++length) {
        const net::Connection sender =
            rig.network.open(json ? protocol::json_subprotocol : protocol::binary_subprotocol);
        rig.network.write(
            sender, json,
            json ? protocol::json_reply({0, Value::of(login)}) : protocol::request_frame(&game, {1, Value::of(login)}));
        rig.network.write(sender, json, length == whole.size() ? whole + "\x01" : whole.substr(0, length));
        rig.tick(1, {});
        const FakeNetwork::Line& line = rig.network.line(sender);
        const bool refused = json && has_words(line.queued.back(), "refused");
        // A login that has lost its end is told that it is stale, or that it is one too many.
        EXPECT_TRUE(refused || has_words(line.closed_because.value_or(""), "bad frame") ||
                    (!json && message.as<protocol::Login>()))
            << message.type().name << " at " << length;
        rig.network.close(sender, "done");
      }
      rig.tick();
    }
  }
  EXPECT_EQ(rig.metric("myriad_commands_accepted_total"), 0);
  EXPECT_TRUE(bystander.is_current());
  EXPECT_GT(bystander.client.totals().checksums, 0U);
}

TEST(Commands, AClientWithOtherRulesIsToldThatItIsStale) {
  Rig rig;
  for (const std::string tail : {"", "the fields of a later version"}) {
    const net::Connection connection = rig.network.open(protocol::binary_subprotocol);
    rig.network.write(connection, false,
                      protocol::request_frame(nullptr, {1, Value::of(protocol::Login{.rules = {7}})}) + tail);
    rig.tick();
    Client client({&frontier::game()});
    ASSERT_TRUE(client.receive(rig.network.read(connection).at(0)));
    EXPECT_TRUE(client.take_replies().at(0).body.as<protocol::Refused>()->stale);
  }
}

TEST(Resending, ACommandIsAppliedOnceWhereverTheConnectionIsCut) {
  enum class Lost : uint8_t { command, answer, answer_not_yet_durable, answer_and_server };
  const ScratchFolder folder;
  Rig rig({.accounts_file = folder.path / "accounts.db"});
  BitsPeer& peer = rig.bits(77);
  for (const Lost lost : {Lost::command, Lost::answer, Lost::answer_not_yet_durable, Lost::answer_and_server}) {
    peer.replies.clear();
    const uint64_t request = peer.client.request(stop_command(peer));
    if (lost != Lost::command) peer.exchange();
    peer.awake = false;
    rig.journal.stalled = lost == Lost::answer_not_yet_durable;
    rig.tick();
    if (lost == Lost::answer_and_server) rig.restart();
    peer.connect();
    peer.awake = true;
    peer.await_welcome();
    rig.tick(3);
    EXPECT_EQ(peer.client.unanswered(), rig.journal.stalled ? 1U : 0U);
    rig.journal.stalled = false;
    rig.tick(3);
    EXPECT_EQ(marks_of(rig, request), 1U) << static_cast<int>(lost);
    ASSERT_EQ(peer.heard<protocol::Accepted>().size(), 1U);
    EXPECT_EQ(peer.heard<protocol::Accepted>()[0].tick, rig.journal.marks.back().tick);
  }
  EXPECT_EQ(rig.metric("myriad_commands_accepted_total"), 4);
  EXPECT_EQ(rig.metric("myriad_commands_repeated_total"), 3);
  EXPECT_TRUE(peer.is_current());
}

TEST(Resending, ARefusalIsRepeatedAndTheOldConnectionIsClosed) {
  Rig rig;
  JsonPeer& old = rig.json();
  old.log_in({{"client", 5}});
  Json good = stop_order(old.units());
  Json bad = stop_order({"12"});
  bad["id"] = 10;
  good["id"] = 11;
  const Json refusal = old.ask(bad);
  const Json acceptance = old.ask(good);
  JsonPeer& again = rig.json();
  again.log_in({{"client", 5}, {"token", old.welcome["token"]}});
  EXPECT_TRUE(has_words(old.closed_because(), "connected again"));
  EXPECT_EQ(again.ask(bad), refusal);
  EXPECT_EQ(again.ask(good), acceptance);
  JsonPeer& another = rig.json();
  another.log_in({{"client", 6}, {"token", old.welcome["token"]}});
  EXPECT_GT(another.ask(good)["tick"], acceptance["tick"]);
}

TEST(Resending, ACommandIsCalledAcceptedOnlyIfItIsKnownToHaveBeenApplied) {
  CommandHistory history(std::array{AppliedRequest{1, 5, 10, 1}});
  for (const uint64_t request : {14, 12, 14, 200}) history.note(std::array{AppliedRequest{1, 5, request, 2}});
  for (uint64_t request = 1; request <= 200; ++request) {
    EXPECT_EQ(history.recall(1, 5, request).as<protocol::Refused>() == nullptr,
              request == 10 || request == 12 || request == 14 || request == 200)
        << request;
  }
  EXPECT_FALSE(history.recall(1, 5, 201));
}

TEST(Resending, CommandsGivenWhileAwayAreKeptUpToALimit) {
  Rig rig;
  BitsPeer& peer = rig.bits(77);
  peer.client.disconnect();
  for (size_t i = 0; i <= RequestQueue::most_unanswered; ++i) peer.client.request(stop_command(peer));
  peer.connect();
  rig.run_until([&] { return peer.client.unanswered() == 0; });
  EXPECT_EQ(peer.heard<protocol::Accepted>().size(), RequestQueue::most_unanswered);
  EXPECT_EQ(peer.heard<protocol::Refused>().size(), 1U);
}

}  // namespace
}  // namespace myriad::testing
