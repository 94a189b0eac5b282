#include "base/files.h"
#include "rig.h"
#include "sim/game/world_creation.h"
#include "store/sqlite/sqlite.h"

namespace myriad::testing {
namespace {

Json credentials(const std::string& name, const std::string& password = "correct horse") {
  return {{"name", name}, {"password", password}};
}

Json token_of(const JsonPeer& peer) { return {{"token", peer.welcome.at("token")}}; }

TEST(Accounts, APasswordOrATokenReturnsToTheSameArmy) {
  Rig rig;
  JsonPeer& ada = rig.json();
  ada.create("Ada");
  const Json army = ada.units();
  ASSERT_FALSE(army.empty());
  ada.hang_up();
  for (const Json& login : {credentials("ada"), token_of(ada)}) {
    JsonPeer& again = rig.json();
    EXPECT_EQ(again.log_in(login)["player"], ada.welcome["player"]);
    EXPECT_EQ(again.welcome["name"], "Ada");
    rig.tick(5);
    EXPECT_EQ(again.units(), army);
  }
}

TEST(Accounts, WrongCredentialsAreRefusedAndMayBeTriedAgain) {
  Rig rig;
  rig.json().create("ada");
  JsonPeer& peer = rig.json();
  EXPECT_TRUE(is_refusal(peer.log_in(credentials("ada", "wrong horse")), "wrong name or password"));
  EXPECT_TRUE(is_refusal(peer.log_in(credentials("ada", "")), "wrong name or password"));
  EXPECT_TRUE(is_refusal(peer.log_in(credentials("nobody")), "wrong name or password"));
  EXPECT_TRUE(is_refusal(peer.log_in({{"token", "0123"}}), "token is unknown"));
  EXPECT_TRUE(is_refusal(peer.log_in({{"name", "ADA"}, {"password", "another one"}, {"create", true}}), "taken"));
  EXPECT_TRUE(is_refusal(peer.log_in({{"name", "bob"}, {"password", "short"}, {"create", true}}), "at least 8"));
  EXPECT_EQ(peer.log_in(credentials("ada"))["type"], "welcome");
  EXPECT_TRUE(is_refusal(peer.log_in(), "already logged in"));
}

TEST(Accounts, NamesAreCheckedAndMayBeInAnyScript) {
  Rig rig;
  for (const char* name : {"Zoë O'Neil", "李雷", "a", "x_1.5-b"}) EXPECT_EQ(rig.json().create(name)["name"], name);
  for (const std::string& name : std::vector<std::string>{" ada", "ada ", "a  b", "-a", "a\nb", "<b>", "12", "a\u200bb",
                                                          "a\u202eb", std::string("a\0b", 3), std::string(33, 'a')}) {
    EXPECT_TRUE(is_refusal(rig.json().create(name), "a name")) << name;
  }
}

TEST(Accounts, OfTwoWhoCreateOneNameTogetherOneGetsIt) {
  Rig rig;
  JsonPeer& first = rig.json();
  JsonPeer& second = rig.json();
  first.send(R"({"type":"login","id":1,"name":"ada","password":"the first one","create":true})");
  second.send(R"({"type":"login","id":1,"name":"Ada","password":"the second one","create":true})");
  EXPECT_EQ(first.await(1)["type"], "welcome");
  EXPECT_TRUE(is_refusal(second.await(1), "taken"));
}

TEST(Accounts, AGuestWhoRegistersKeepsThePlayer) {
  Rig rig;
  rig.json().create("ada");
  JsonPeer& guest = rig.guest();
  const auto register_as = [&](const char* name) {
    return guest.ask({{"type", "register"}, {"name", name}, {"password", "correct horse"}});
  };
  EXPECT_TRUE(is_refusal(register_as("ada"), "taken"));
  EXPECT_EQ(register_as("bob")["type"], "registered");
  EXPECT_TRUE(is_refusal(register_as("carol"), "only a guest"));
  EXPECT_EQ(rig.json().log_in(credentials("bob"))["player"], guest.welcome["player"]);
}

TEST(Accounts, AnInviteLetsInOneNewPlayer) {
  Rig rig({.accounts = {.sign_up = SignUp::invite}});
  EXPECT_TRUE(is_refusal(rig.json().log_in(), "need an invite"));
  EXPECT_TRUE(is_refusal(rig.json().create("ada"), "need an invite"));
  const auto codes = rig.order({.action = AdminAction::invite, .count = 2}).secrets;
  Json login = {{"name", "ada"}, {"password", "short"}, {"create", true}, {"invite", " " + codes.at(0) + "\n"}};
  EXPECT_TRUE(is_refusal(rig.json().log_in(login), "at least"));
  login["password"] = "correct horse";
  EXPECT_EQ(rig.json().log_in(login)["type"], "welcome");
  EXPECT_TRUE(is_refusal(rig.json().log_in({{"invite", codes.at(0)}}), "unknown or used"));
  EXPECT_EQ(rig.json().log_in({{"invite", codes.at(1)}})["type"], "welcome");
}

TEST(Accounts, ClosingSignUpKeepsOnlyThoseWhoAreIn) {
  const ScratchFolder folder;
  Rig rig({.accounts = {.guests = false}, .accounts_file = folder.path / "accounts.db"});
  EXPECT_TRUE(is_refusal(rig.json().log_in(), "no guests"));
  rig.json().create("ada");
  rig.options.accounts.sign_up = SignUp::closed;
  rig.restart();
  EXPECT_TRUE(is_refusal(rig.json().create("bob"), "closed"));
  EXPECT_EQ(rig.json().log_in(credentials("ada"))["type"], "welcome");
}

TEST(Accounts, TokensSurviveARestartAndNoSecretIsStored) {
  const ScratchFolder folder;
  Rig rig({.accounts_file = folder.path / "accounts.db"});
  JsonPeer& guest = rig.guest();
  rig.json().create("ada");
  const std::string invite = rig.order({.action = AdminAction::invite}).secrets.at(0);
  rig.restart();
  EXPECT_EQ(rig.json().log_in(token_of(guest))["player"], guest.welcome["player"]);
  const std::string stored = read_file(rig.options.accounts_file, 1 << 24);
  EXPECT_TRUE(has_words(stored, "$argon2id$"));
  for (const std::string& secret : {guest.welcome["token"].get<std::string>(), invite, std::string("correct horse")}) {
    EXPECT_EQ(stored.find(secret), std::string::npos);
  }
  using std::filesystem::perms;
  EXPECT_EQ(status(rig.options.accounts_file).permissions(), perms::owner_read | perms::owner_write);
}

TEST(Accounts, ATokenExpiresUnlessItIsUsed) {
  Rig rig({.accounts = {.token_days = 2}});
  JsonPeer& regular = rig.guest();
  JsonPeer& absent = rig.guest();
  regular.hang_up();
  absent.hang_up();
  for (int day = 0; day < 3; ++day) {
    rig.clock.time += std::chrono::days(1);
    JsonPeer& visit = rig.json();
    EXPECT_EQ(visit.log_in(token_of(regular))["type"], "welcome");
    visit.hang_up();
  }
  EXPECT_TRUE(is_refusal(rig.json().log_in(token_of(absent)), "expired"));
  EXPECT_EQ(rig.metric("myriad_accounts"), 1);
  EXPECT_GT(rig.owned_by(player_in(absent.welcome)), 0U);
}

TEST(Accounts, LoggingOutRevokesTheToken) {
  Rig rig;
  JsonPeer& ada = rig.json();
  ada.create("ada");
  EXPECT_EQ(ada.ask({{"type", "logout"}})["type"], "dismissed");
  EXPECT_TRUE(is_refusal(rig.json().log_in(token_of(ada)), "token"));
}

TEST(Accounts, APlayerNumberIsNeverUsedTwice) {
  const ScratchFolder folder;
  Rig rig({.accounts_file = folder.path / "accounts.db"});
  const Player first = player_in(rig.guest().welcome);
  rig.order({.action = AdminAction::delete_account, .player = std::to_string(first)});
  rig.create_world();
  rig.restart();
  EXPECT_EQ(player_in(rig.guest().welcome), first + 1);
  rig.options.accounts_file = folder.path / "lost.db";
  rig.restart();
  EXPECT_EQ(player_in(rig.guest().welcome), first + 2);
}

TEST(Accounts, AStartLostInACrashIsGivenAtTheNextLogin) {
  const ScratchFolder folder;
  Rig rig({.accounts_file = folder.path / "accounts.db"});
  JsonPeer& guest = rig.guest();
  const size_t start = guest.units().size();
  rig.create_world();
  rig.restart();
  JsonPeer& again = rig.json();
  again.log_in(token_of(guest));
  EXPECT_EQ(again.units().size(), start);
}

TEST(Accounts, NobodyIsWelcomedBeforeTheAccountIsOnDiskAndTheWorldGoesOn) {
  const ScratchFolder folder;
  Rig rig({.accounts_file = folder.path / "accounts.db"});
  JsonPeer& earlier = rig.guest();
  JsonPeer& newcomer = rig.json();
  {
    Database other(rig.options.accounts_file);
    const Transaction holding_the_lock(other);
    newcomer.send(R"({"type":"login","id":1})");
    const Tick before = rig.world->tick();
    rig.tick(20);
    EXPECT_EQ(rig.world->tick(), before + 20);
    EXPECT_TRUE(newcomer.heard("welcome").is_null());
    EXPECT_EQ(rig.json().log_in(token_of(earlier))["type"], "welcome");
  }
  EXPECT_EQ(newcomer.await(1)["type"], "welcome");
}

TEST(Accounts, AFailingDiskTurnsNewcomersAwayUntilItMends) {
  const ScratchFolder folder;
  Rig rig({.accounts_file = folder.path / "accounts.db"});
  Database other(rig.options.accounts_file);
  other.execute("CREATE TRIGGER failing BEFORE INSERT ON tokens BEGIN SELECT raise(FAIL, 'no room'); END");
  JsonPeer& waiting = rig.json();
  waiting.send(R"({"type":"login","id":1})");
  rig.run_until([&] { return !rig.server->gateway().registry().write_error().empty(); });
  EXPECT_TRUE(is_refusal(rig.json().log_in(), "cannot save accounts"));
  other.execute("DROP TRIGGER failing");
  EXPECT_EQ(waiting.await(1)["type"], "welcome");
  EXPECT_EQ(other.integer("SELECT count(*) FROM accounts"), 1);
}

TEST(Accounts, ANewerOrDamagedFileIsRefusedAndLeftAlone) {
  const ScratchFolder folder;
  const std::filesystem::path newer = folder.path / "newer.db";
  {
    const AccountFile made(newer);
  }
  Database(newer).execute("PRAGMA user_version = 99");
  write_file(folder.path / "damaged.db", std::string(5000, 'x'));
  for (const auto& path : {newer, folder.path / "damaged.db"}) {
    const std::string before = read_file(path, 1 << 24);
    EXPECT_THROW(AccountFile{path}, Refusal);
    EXPECT_EQ(read_file(path, 1 << 24), before);
  }
}

TEST(Accounts, SeatsGoToNewcomersThenFromAbsentGuests) {
  Rig rig({}, "battle", 100);
  JsonPeer& member = rig.json();
  EXPECT_EQ(player_in(member.create("ada")), 1U);
  JsonPeer& leaver = rig.guest();
  member.hang_up();
  leaver.hang_up();
  for (Player seat = 3; seat <= 10; ++seat) EXPECT_EQ(player_in(rig.guest().welcome), seat);
  EXPECT_EQ(player_in(rig.guest().welcome), 2U);
  EXPECT_TRUE(is_refusal(rig.json().log_in(token_of(leaver)), "token"));
  EXPECT_EQ(player_in(rig.guest().welcome), 11U);
}

TEST(Accounts, TheCapsOnPlayersAndAccountsHold) {
  Rig rig({.limits = {.players_online = 2, .accounts = 3}});
  JsonPeer& first = rig.guest();
  JsonPeer& second = rig.guest();
  EXPECT_TRUE(is_refusal(rig.json().log_in(), "limit is 2 players"));
  first.hang_up();
  JsonPeer& third = rig.guest();
  EXPECT_TRUE(is_refusal(rig.json().log_in(token_of(first)), "limit is 2 players"));
  EXPECT_EQ(rig.json().log_in(token_of(second))["type"], "welcome");
  third.hang_up();
  EXPECT_TRUE(is_refusal(rig.json().log_in(), "limit is 3 accounts"));
}

TEST(Accounts, EachAddressHasItsOwnLimitsAndLoopbackHasNone) {
  Rig rig({.limits = {.logins_per_minute = 6, .passwords_per_minute = 2, .new_accounts_per_hour = 1}});
  rig.json().create("ada");
  EXPECT_EQ(rig.json("2001:db8::1").log_in()["type"], "welcome");
  JsonPeer& neighbour = rig.json("2001:db8::2");
  EXPECT_TRUE(is_refusal(neighbour.log_in(), "too many new players"));
  for (const char* words : {"wrong", "wrong", "too many passwords", "too many passwords", "too many logins"}) {
    EXPECT_TRUE(is_refusal(neighbour.log_in(credentials("ada", "a guess")), words));
  }
  EXPECT_EQ(neighbour.welcome["retry"], true);
  EXPECT_EQ(rig.json("192.0.2.1").log_in(credentials("ada"))["type"], "welcome");
  for (int i = 0; i < 8; ++i) rig.guest();
  rig.clock.time += std::chrono::minutes(1);
  EXPECT_EQ(rig.json("2001:db8::3").log_in(credentials("ada"))["type"], "welcome");
}

TEST(Accounts, PasswordsPastTheQueueAreRefusedAndGuestsAreNot) {
  Rig rig({.limits = {.passwords_waiting = 2}});
  for (const std::string name : {"a", "b", "c"}) {
    rig.json().send(R"({"type":"login","id":1,"password":"correct horse","create":true,"name":")" + name + "\"}");
  }
  rig.guest();
  EXPECT_TRUE(is_refusal(rig.json_peers[2].await(1), "busy"));
  EXPECT_EQ(rig.json_peers[1].await(1)["type"], "welcome");
}

TEST(Accounts, OneWhoHangsUpDuringTheLoginIsNotLeftOnline) {
  Rig rig;
  JsonPeer& peer = rig.json();
  peer.send(R"({"type":"login","id":1,"name":"ada","password":"correct horse","create":true})");
  peer.hang_up();
  rig.run_until([&] { return rig.metric("myriad_accounts") == 1; });
  rig.tick(2);
  EXPECT_EQ(rig.metric("myriad_players_online"), 0);
}

TEST(Accounts, APlayersOldestConnectionMakesWayForANewOne) {
  Rig rig({.limits = {.connections_per_player = 2}});
  JsonPeer& first = rig.guest();
  for (int i = 0; i < 2; ++i) EXPECT_EQ(rig.json().log_in(token_of(first))["type"], "welcome");
  EXPECT_TRUE(has_words(first.heard("dismissed").at("reason"), "elsewhere"));
  EXPECT_EQ(rig.json_peers[1].closed_because(), "");
}

}  // namespace
}  // namespace myriad::testing
