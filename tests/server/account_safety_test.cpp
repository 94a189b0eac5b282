// Neither strangers, nor clocks, nor a change of mode can cost a player their account.
#include <fmt/core.h>

#include "rig.h"

namespace myriad::testing {
namespace {

using namespace std::chrono_literals;

Json try_password(Rig& rig, const std::string& address, const std::string& password = "correct horse") {
  return rig.json(address).log_in({{"name", "ada"}, {"password", password}, {"lobby", true}});
}

Json try_token(Rig& rig, const JsonPeer& peer, const std::string& address = "") {
  return rig.json(address).log_in({{"token", peer.welcome.at("token")}});
}

Json change_password(JsonPeer& peer, const std::string& from, const std::string& to) {
  return peer.ask({{"type", "change_password"}, {"password", from}, {"new_password", to}});
}

void let_pass(Rig& rig, Clock::Time time) {
  rig.tick(1, time);
  rig.run_until([&] { return !rig.server->gateway().registry().is_writing(); });
}

TEST(PasswordChange, EndsOtherLoginsAndKeepsTheAskers) {
  const ScratchFolder folder;
  Rig rig({.accounts_file = folder.path / "accounts.db"});
  JsonPeer& asker = rig.json();
  JsonPeer& other = rig.json();
  for (JsonPeer* peer : {&asker, &other}) peer->create("ada");
  EXPECT_TRUE(is_refusal(change_password(rig.guest(), "", "battery staple"), "register first"));
  EXPECT_TRUE(is_refusal(change_password(asker, "wrong horse", "battery staple"), "wrong password"));
  EXPECT_TRUE(is_refusal(change_password(asker, "correct horse", "short"), "at least 8"));
  EXPECT_TRUE(is_refusal(change_password(asker, "correct horse", "\u00e9\u00e9\u00e9\u00e9\ufdfa"), "at least 8"));
  EXPECT_EQ(other.closed_because(), "");
  EXPECT_EQ(change_password(asker, "correct horse", "battery staple")["type"], "done");
  EXPECT_EQ(other.heard("dismissed")["reason"], "logged out");
  EXPECT_FALSE(asker.units().empty());
  rig.restart();
  EXPECT_EQ(try_token(rig, asker)["type"], "welcome");
  EXPECT_EQ(try_token(rig, other)["expired"], true);
  EXPECT_TRUE(is_refusal(try_password(rig, ""), "wrong"));
  EXPECT_EQ(try_password(rig, "", "battery staple")["player"], asker.welcome["player"]);
}

TEST(PasswordChange, CannotBeOutlivedByAConnectionWhoseTokenWasDropped) {
  Rig rig;
  JsonPeer& thief = rig.json();
  thief.create("ada");
  let_pass(rig, 2s);
  for (size_t nth = 0; nth < AccountRegistry::most_tokens_per_player; ++nth) {
    try_password(rig, "");
    rig.json_peers.back().hang_up();
  }
  EXPECT_EQ(thief.closed_because(), "logged out");
}

TEST(PasswordChange, OfTwoAtOnceOneIsMade) {
  Rig rig;
  JsonPeer& first = rig.json();
  JsonPeer& second = rig.json();
  first.create("ada");
  second.log_in({{"token", first.welcome["token"]}});
  first.send(R"({"type":"change_password","id":9,"password":"correct horse","new_password":"the first one"})");
  second.send(R"({"type":"change_password","id":9,"password":"correct horse","new_password":"the second one"})");
  EXPECT_EQ(first.await(9)["type"], "done");
  EXPECT_TRUE(is_refusal(second.await(9), "just been changed"));
  EXPECT_EQ(try_password(rig, "", "the first one")["type"], "welcome");
}

TEST(WrongCalendar, NeitherErasesAGuestNorRefusesTheirToken) {
  for (const int days : {40, 30'000, -40, -20'000}) {
    SCOPED_TRACE(days);
    const ScratchFolder folder;
    Rig rig({.accounts_file = folder.path / "accounts.db"});
    const JsonPeer& before = rig.guest();
    const JsonPeer& visitor = rig.guest();
    rig.clock.calendar_error = std::chrono::days(days);
    rig.restart();
    let_pass(rig, 2h);
    EXPECT_EQ(try_token(rig, visitor)["type"], "welcome");
    const JsonPeer& during = rig.guest();
    rig.clock.calendar_error = {};
    rig.restart();
    let_pass(rig, 2h);
    for (const JsonPeer* guest : {&before, &visitor, &during})
      EXPECT_EQ(try_token(rig, *guest)["player"], guest->welcome["player"]);
  }
}

TEST(WrongCalendar, OnlyTheDaysThatTheServerRunsCountAndTheyAddUp) {
  const ScratchFolder folder;
  Rig rig({.accounts = {.token_days = 3}, .accounts_file = folder.path / "accounts.db"});
  rig.guest();
  for (const int accounts_left : {1, 1, 0}) {
    rig.clock.time += std::chrono::days(100);
    rig.restart();
    let_pass(rig, 25h);
    EXPECT_EQ(rig.metric("myriad_accounts"), accounts_left);
  }
}

TEST(Renumbering, AnAccountFromAServerOfMatchesNeverOwnsAComputersRealm) {
  for (const int ticks_played : {0, 5}) {
    const ScratchFolder folder;
    Rig rig;
    rig.tick(ticks_played);
    const Player seats = rig.world->charter().seats.scripted;
    rig.options.accounts_file = folder.path / "accounts.db";
    std::string token;
    {
      const Simulation vacant(rig.game, Charter{.settings = rig.world->charter().settings}, Terrain());
      AccountRegistry registry(vacant, rig.clock, {}, rig.options.accounts_file);
      token = registry.issue_token(registry.create_account("ada", "a hash", 100)->player);
      for (Player nth = 0; nth < seats; ++nth) registry.create_account(fmt::format("bob {}", nth), "a hash", 100);
      Account last = *registry.find(seats + 1);
      last.blocked = {1};
      registry.update(last);
    }
    const size_t realm = rig.owned_by(1);
    for (int starts = 0; starts < 2; ++starts) {
      rig.restart();
      const AccountRegistry& registry = rig.server->gateway().registry();
      EXPECT_EQ(registry.accounts().begin()->first, seats + 1);
      EXPECT_EQ(registry.accounts().size(), seats + 1);
      EXPECT_EQ(registry.named("ada")->player, seats + 2);
      EXPECT_EQ(registry.find(seats + 1)->blocked, std::vector<Player>{seats + 2});
      EXPECT_EQ(registry.audit_log().size(), seats);
      EXPECT_EQ(registry.display_name(1), "Computer 1");
    }
    EXPECT_EQ(rig.owned_by(1), realm);
    JsonPeer& ada = rig.json();
    EXPECT_EQ(player_in(ada.log_in({{"token", token}})), seats + 2);
    EXPECT_EQ(ada.units().size(), rig.guest().units().size());
  }
}

TEST(Renumbering, AFolderThatHasHadAWorldGivesOutNoneOfItsNumbers) {
  const ScratchFolder folder;
  Rig rig({.accounts_file = folder.path / "accounts.db"});
  const Player seats = rig.world->charter().seats.scripted;
  rig.server.reset();
  const Simulation vacant(rig.game, Charter{.settings = rig.world->charter().settings}, Terrain());
  EXPECT_EQ(AccountRegistry(vacant, rig.clock, {}, rig.options.accounts_file).create_account("", "", 100)->player,
            seats + 1);
}

TEST(NetworkLimits, NoAddressOrPrefixFillsTheAccountsHoweverLongItTakes) {
  const ScratchFolder folder;
  Rig rig({.limits = {.accounts_per_address = 2}, .accounts_file = folder.path / "accounts.db"});
  const auto made_from = [&](const auto& address_of) {
    int made = 0;
    for (int nth = 0; nth < 10; ++nth) {
      rig.clock.time += 1h;
      if (nth == 5) rig.restart();
      made += rig.json(address_of(nth)).log_in({{"lobby", true}})["type"] == "welcome" ? 1 : 0;
    }
    return made;
  };
  EXPECT_EQ(made_from([](int) { return "192.0.2.1"; }), 2);
  EXPECT_EQ(made_from([](int nth) { return fmt::format("2001:db8:1::{}", nth + 1); }), 2);
  EXPECT_EQ(made_from([](int nth) { return fmt::format("2001:db8:2:{}::1", nth + 1); }), 4);
  EXPECT_EQ(made_from([](int nth) { return fmt::format("2001:db8:3:{}00::1", nth + 1); }), 8);
  EXPECT_TRUE(is_refusal(rig.json("192.0.2.1").create("ada"), "your network, 192.0.2.1: the limit is 2"));
  rig.order({.action = AdminAction::delete_account, .player = rig.json_peers.front().welcome["player"]});
  EXPECT_EQ(rig.json("192.0.2.1").create("ada")["type"], "welcome");
}

TEST(NetworkLimits, APrefixSharesOneRateOfNewAccounts) {
  Rig rig({.limits = {.new_accounts_per_hour = 1}});
  for (const char* address : {"2001:db8:0:1::1", "2001:db8:0:2::1"})
    EXPECT_EQ(rig.json(address).log_in()["type"], "welcome");
  EXPECT_TRUE(is_refusal(rig.json("2001:db8:0:3::1").log_in(), "too many new players"));
}

TEST(NetworkLimits, GuessesAreLimitedByAccountAndItsOwnerStillGetsIn) {
  const ScratchFolder folder;
  Rig rig({.limits = {.wrong_passwords_per_hour = 20}, .accounts_file = folder.path / "accounts.db"});
  JsonPeer& ada = rig.json("198.51.100.1");
  ada.create("ada");
  rig.json().create("bob");
  rig.restart();
  int guesses = 0;
  const auto guess_from = [&](int first, int last) {
    for (int host = first; host <= last; ++host) {
      for (int nth = 0; nth < 3; ++nth)
        guesses += is_refusal(try_password(rig, fmt::format("192.0.2.{}", host), "a guess"), "wrong name") ? 1 : 0;
    }
  };
  guess_from(1, 1);
  EXPECT_EQ(guesses, 2);
  guess_from(2, 12);
  EXPECT_EQ(try_password(rig, "203.0.113.1")["type"], "welcome");
  guess_from(13, 25);
  EXPECT_EQ(guesses, 20);
  EXPECT_TRUE(is_refusal(try_password(rig, "192.0.2.99"), "too many wrong passwords for this account"));
  EXPECT_EQ(rig.json("192.0.2.99").create("bob")["type"], "welcome");
  for (int nth = 0; nth < 4; ++nth) EXPECT_EQ(try_password(rig, "198.51.100.1")["type"], "welcome");
  EXPECT_EQ(try_token(rig, ada, "203.0.113.2")["type"], "welcome");
  let_pass(rig, 1h);
  EXPECT_EQ(try_password(rig, "192.0.2.99")["type"], "welcome");
}

TEST(NetworkLimits, AnAddressThatItsOwnerKeepsUsingStaysAmongTheLastFour) {
  Rig rig;
  JsonPeer& ada = rig.json("198.51.100.1");
  ada.create("ada");
  for (int host = 2; host <= 5; ++host) {
    EXPECT_EQ(try_token(rig, ada, "198.51.100.1")["type"], "welcome");
    EXPECT_EQ(try_token(rig, ada, fmt::format("203.0.113.{}", host))["type"], "welcome");
  }
  EXPECT_EQ(rig.server->gateway().registry().find(player_in(ada.welcome))->addresses,
            (std::vector<std::string>{"203.0.113.5", "198.51.100.1", "203.0.113.4", "203.0.113.3"}));
}

TEST(NetworkLimits, ABanCoversANetworkAndOutlastsARestart) {
  const ScratchFolder folder;
  Rig rig({.accounts_file = folder.path / "accounts.db"});
  const auto order = [&](AdminAction action, const char* network) {
    return rig.order({.action = action, .player = network, .text = action == AdminAction::ban ? "spam" : ""}).message;
  };
  JsonPeer& inside = rig.json("192.0.2.7");
  JsonPeer& outside = rig.json("192.0.2.128");
  inside.create("ada");
  outside.log_in();
  EXPECT_EQ(order(AdminAction::ban, "192.0.2.9/25"), "banned the network 192.0.2.0/25: spam");
  EXPECT_EQ(order(AdminAction::ban, "2001:db8::1"), "banned the network 2001:db8::/64: spam");
  EXPECT_TRUE(has_words(order(AdminAction::ban, "192.0.2.0/33"), "from 0 to 32"));
  EXPECT_EQ(inside.heard("dismissed")["reason"], "your network is banned: spam");
  EXPECT_EQ(outside.closed_because(), "");
  rig.restart();
  for (const Json& reply :
       {rig.json("2001:db8::2").log_in(), try_password(rig, "192.0.2.1"), try_token(rig, outside, "192.0.2.127")})
    EXPECT_TRUE(is_refusal(reply, "your network is banned: spam"));
  EXPECT_EQ(try_token(rig, inside, "2001:db8:0:1::1")["type"], "welcome");
  EXPECT_EQ(rig.order({.action = AdminAction::bans}).networks.size(), 2U);
  EXPECT_TRUE(has_words(order(AdminAction::unban, "192.0.2.7"), "as part of 192.0.2.0/25"));
  order(AdminAction::unban, "192.0.2.0/25");
  rig.restart();
  EXPECT_EQ(try_password(rig, "192.0.2.1")["type"], "welcome");
}

}  // namespace
}  // namespace myriad::testing
