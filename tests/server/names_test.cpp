#include "server/accounts/names.h"

#include <sodium.h>

#include "rig.h"
#include "server/accounts/unicode.h"

namespace myriad::testing {
namespace {

Json log_in_as(Rig& rig, const std::string& name, const std::string& password = "correct horse") {
  return rig.json().log_in({{"name", name}, {"password", password}, {"lobby", true}});
}

Json sign_up_as(Rig& rig, const std::string& name, const std::string& password = "another horse") {
  return rig.json().log_in({{"name", name}, {"password", password}, {"create", true}, {"lobby", true}});
}

// As a release that took names and passwords byte for byte stored it.
Account account_as_typed(Player player, const std::string& name, const std::string& password) {
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  EXPECT_EQ(crypto_pwhash_str(hash.data(), password.data(), password.size(), 1, 8192), 0);
  return {player, name, hash.data()};
}

TEST(Names, EverySpellingOfANameIsOneAccount) {
  Rig rig;
  const std::vector<std::vector<std::string>> spellings = {
      {"Zoe\u0308", "Zo\u00eb", "ZO\u00cb", "zo\u00eb "},
      {"Straße", "STRASSE"},
      {"Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"},
      {"İpek", "ipek"},
      {"ada", "ａｄａ"},
      {"O\u2019Neil", "o'neil"},
      {"山田\u3000太郎", "山田 太郎"},
      {"한", "\u1112\u1161\u11ab"},
      {"\u06af\u0644\u200c\u0647\u0627", "\u06af\u0644\u0647\u0627"}};
  for (const auto& group : spellings) {
    const Json made = sign_up_as(rig, group[0], "correct horse");
    ASSERT_EQ(made["type"], "welcome") << made;
    for (const std::string& spelling : group) {
      EXPECT_EQ(log_in_as(rig, spelling)["player"], made["player"]) << spelling;
      EXPECT_TRUE(is_refusal(sign_up_as(rig, spelling), "is taken")) << spelling;
    }
  }
  EXPECT_EQ(log_in_as(rig, "zoe\u0308")["name"], "Zo\u00eb");
  EXPECT_FALSE(rig.order({.action = AdminAction::mute, .player = "ZOE\u0308"}).refused);
}

TEST(Names, ALookAlikeOfATakenNameIsRefusedUntilThatIsDeleted) {
  Rig rig;
  for (const char* name : {"mara", "Ian", "bob"}) sign_up_as(rig, name);
  JsonPeer& guest = rig.guest();
  for (const char* twin : {"m\u0430ra", "\u041c\u0410R\u0410", "rnara", "lan", "b0b", "b\u03bfb"}) {
    EXPECT_TRUE(is_refusal(sign_up_as(rig, twin), "looks too like")) << twin;
    EXPECT_TRUE(is_refusal(guest.ask({{"type", "register"}, {"name", twin}, {"password", "correct horse"}}), "looks"));
  }
  for (const char* other : {"mára", "maria", "Jan", "bob 2"}) EXPECT_EQ(sign_up_as(rig, other)["name"], other);
  rig.order({.action = AdminAction::delete_account, .player = "mara"});
  EXPECT_EQ(sign_up_as(rig, "rnara")["type"], "welcome");
}

TEST(Names, WhatCannotBeSeenIsRefused) {
  for (const char* name : {"mara\u17b4", "mara\U0001d173", "ma\u200dra", "ma\u200cra", "\u200cmara", "ma\u00adra",
                           "mara\ufe0f", "\u3164", "ma\u034fra", "\u0644\u200c", "\u0dc1\u0dca\u200d\u200d\u0dbb"}) {
    EXPECT_TRUE(has_words(fault_in_name(name).value_or(""), "invisible")) << name;
  }
  for (const char* name : {"mara\u2800", "mara\ue000", "\u0301mara", "x\u0301\u0301", "mara\U000e0fff", "192.0.2.7",
                           "x\u0300\u0301\u0302\u0303\u0304\u0305\u0306", "１２", "a\xff"}) {
    EXPECT_TRUE(fault_in_name(name)) << name;
  }
}

TEST(Names, ScriptsThatNeedJoinersAndMarksWork) {
  for (const char* name :
       {"\u06af\u0644\u200c\u0647\u0627", "\u0dc1\u0dca\u200d\u0dbb\u0dd3", "\u0915\u094d\u200c\u0937",
        "\u09b0\u200d\u09cd\u09af\u09be\u09ac", "\u0d05\u0d35\u0d28\u0d4d\u200d", "葛\U000e0100城",
        "\u182d\u180b\u1820", "Nguyễn", "น้ำผึ้ง", "ကျော်", "བཀྲ་ཤིས", "Gal·la", "ジョン・ドー"}) {
    EXPECT_EQ(fault_in_name(name), std::nullopt) << name;
  }
}

TEST(Names, ThoseThatTheServerShowsAreRefused) {
  Rig rig;
  const Player guest = player_in(rig.guest().welcome);
  std::vector<std::string> names = {"guest 10", "GUEST 7",     "Gu\u0435st 4", "Guest l",  "Guest\u00a04", "Guest ４",
                                    "Computer", "Cornputer 2", "P1ayer 9",     "Guest 4.", "_Guest 4'"};
  for (const Player player : {guest, Player{1}, Player{900}, last_player})
    names.push_back(rig.server->gateway().registry().display_name(player));
  for (const std::string& name : names) EXPECT_TRUE(is_refusal(sign_up_as(rig, name), "the server gives")) << name;
  for (const char* name : {"Guest star", "player1", "Wilds", "Computer 4 life"})
    EXPECT_EQ(fault_in_name(name), std::nullopt);
}

TEST(Names, EverySpellingOfAPasswordOpensTheAccount) {
  Rig rig;
  sign_up_as(rig, "ada", "cre\u0300me\u00a0br\u00fble\u0301e１");
  for (const char* password : {"cr\u00e8me br\u00fbl\u00e9e1", "cre\u0300me bru\u0302le\u0301e１"})
    EXPECT_EQ(log_in_as(rig, "ada", password)["type"], "welcome");
  for (const char* password : {"creme brulee1", "Cr\u00e8me br\u00fbl\u00e9e1"})
    EXPECT_TRUE(is_refusal(log_in_as(rig, "ada", password), "wrong"));
}

TEST(Names, APasswordsNormalFormDoesNotDependOnTheVersionOfUnicode) {
  // The first came with Unicode 15 and the second with 16, each with a decomposition.
  EXPECT_EQ(normal_password("e\u0301\U0001e030\U0001ccd6"), "\u00e9\U0001e030\U0001ccd6");
  EXPECT_EQ(normal_password("caf\xe9"), "caf\xe9");
}

TEST(Names, AccountsThatTodaysRulesWouldRefuseStillLogIn) {
  const ScratchFolder folder;
  const std::vector<std::pair<std::string, std::string>> old = {
      {"Zo\u00eb", "cr\u00e8me one"}, {"Zoe\u0308", "cre\u0300me two"}, {"ZO\u00cb", "ｗｉｄｅ\u00a0three"},
      {"mara", "the fourth"},         {"m\u0430ra", "the fifth"},       {"mara\u17b4", "the sixth"},
      {"Guest 4", "the seventh"},     {"\U0001f600", "the eighth"}};
  {
    AccountFile file(folder.path / "accounts.db");
    for (Player nth = 0; nth < old.size(); ++nth)
      file.note(account_as_typed(20 + nth, old[nth].first, old[nth].second));
  }
  Rig rig({.accounts_file = folder.path / "accounts.db"});
  for (Player nth = 0; nth < old.size(); ++nth) {
    const Json welcome = log_in_as(rig, old[nth].first, old[nth].second);
    EXPECT_EQ(player_in(welcome), 20 + nth);
    EXPECT_EQ(welcome["name"], old[nth].first);
  }
  EXPECT_EQ(player_in(log_in_as(rig, "ZOE\u0308", "cr\u00e8me two")), 21U);
  EXPECT_TRUE(is_refusal(log_in_as(rig, "Zo\u00eb", "cre\u0300me two"), "wrong"));
  EXPECT_TRUE(is_refusal(sign_up_as(rig, "ｚo\u00eb"), "is taken"));
  EXPECT_TRUE(has_words(rig.order({.action = AdminAction::ban, .player = "ｚo\u00eb"}).message, "several players"));
  rig.order({.action = AdminAction::delete_account, .player = "mara\u17b4"});
  EXPECT_EQ(player_in(log_in_as(rig, "ｍara", "the fourth")), 23U);
}

}  // namespace
}  // namespace myriad::testing
