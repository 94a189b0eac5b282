#include "rig.h"
#include "sim/query/region_lookup.h"

namespace myriad::testing {
namespace {

const Json adas_password = {{"name", "ada"}, {"password", "correct horse"}};

TEST(Admin, AKickedPlayerMayReturnAndABannedOneMayNot) {
  const ScratchFolder folder;
  Rig rig({.accounts_file = folder.path / "accounts.db"});
  JsonPeer& ada = rig.json();
  ada.create("ada");
  rig.order({.action = AdminAction::kick, .player = "ADA", .text = "calm down"});
  EXPECT_EQ(ada.heard("dismissed").at("reason"), "kicked by the operator: calm down");
  JsonPeer& back = rig.json();
  EXPECT_EQ(back.log_in(adas_password)["type"], "welcome");
  rig.order({.action = AdminAction::ban, .user = "root", .player = ada.welcome["player"], .text = "cheating"});
  EXPECT_TRUE(has_words(back.closed_because(), "banned"));
  rig.restart();
  EXPECT_TRUE(is_refusal(rig.json().log_in(adas_password), "banned: cheating"));
  EXPECT_TRUE(is_refusal(rig.json().log_in({{"token", ada.welcome["token"]}}), "banned"));
  rig.order({.action = AdminAction::unban, .player = "ada"});
  rig.order({.action = AdminAction::mute, .player = "ada"});
  EXPECT_EQ(rig.json().log_in(adas_password)["muted"], true);
  const auto audit = rig.order({.action = AdminAction::audit}).audit;
  ASSERT_EQ(audit.size(), 4U);
  EXPECT_EQ(audit[1].action, "root banned player 4 (ada): cheating");
}

TEST(Admin, AResetEndsTheOldPasswordAndItsTokens) {
  Rig rig;
  JsonPeer& ada = rig.json();
  ada.create("ada");
  const std::string password = rig.order({.action = AdminAction::reset_password, .player = "ada"}).secrets.at(0);
  EXPECT_TRUE(has_words(ada.closed_because(), "reset"));
  EXPECT_TRUE(is_refusal(rig.json().log_in(adas_password), "wrong"));
  EXPECT_TRUE(is_refusal(rig.json().log_in({{"token", ada.welcome["token"]}}), "token"));
  EXPECT_EQ(rig.json().log_in({{"name", "ada"}, {"password", password}})["player"], ada.welcome["player"]);
  EXPECT_FALSE(has_words(rig.order({.action = AdminAction::audit}).audit.at(0).action, password));
}

TEST(Admin, ADeletedAccountLeavesNothingAndFreesItsName) {
  Rig rig;
  const Player ada = player_in(rig.json().create("ada"));
  rig.order({.action = AdminAction::delete_account, .player = "ada"});
  rig.tick(300);
  EXPECT_EQ(rig.owned_by(ada), 0U);
  EXPECT_TRUE(rig.order({.action = AdminAction::players}).players.empty());
  EXPECT_EQ(player_in(rig.json().create("ada")), ada + 1);
}

TEST(Admin, GrantsRemovalsAndBalanceReachClientsWithNoMismatch) {
  Rig rig;
  BitsPeer& peer = rig.bits();
  const std::string player = std::to_string(peer.client.player());
  const size_t start = peer.units().size();
  const auto granted =
      rig.order({.action = AdminAction::grant, .player = player, .text = "archer", .count = 5}).entities;
  EXPECT_EQ(peer.units().size(), start + 5);
  const Survey replica(peer.client.replica()->world());
  EXPECT_EQ(replica.look(replica.find(granted.at(4))).kind, "archer");
  std::string balance(rig.world->game().default_balance);
  balance.replace(balance.find("health = 90"), 11, "health = 95");
  EXPECT_FALSE(rig.order({.action = AdminAction::balance, .text = "new.toml", .file = balance}).refused);
  EXPECT_EQ(replica.look(replica.find(granted.at(4))).most_health, 95);
  rig.order({.action = AdminAction::remove, .entities = {granted[0], granted[1]}});
  EXPECT_EQ(peer.units().size(), start + 3);
  rig.order({.action = AdminAction::announce, .text = "<b>back at noon</b>"});
  EXPECT_EQ(peer.heard<protocol::Announcement>().at(0).text, "<b>back at noon</b>");
  rig.tick(45);
  EXPECT_TRUE(peer.is_current());
  EXPECT_GT(peer.client.totals().checksums, 0U);
}

TEST(Admin, ABadRequestSaysWhyAndChangesNothing) {
  Rig rig;
  const std::string guest = rig.guest().welcome["player"];
  for (const auto& [request, words] : std::vector<std::pair<AdminRequest, std::string>>{
           {{.action = AdminAction::ban, .player = "nobody"}, "no player \"nobody\""},
           {{.action = AdminAction::reset_password, .player = guest}, "no password"},
           {{.action = AdminAction::announce, .text = "two\nlines"}, "one line"},
           {{.action = AdminAction::grant, .player = guest, .text = "dragon"}, "dragon"},
           {{.action = AdminAction::grant,
             .player = guest,
             .text = "worker",
             .at = {tile_centre(rig.world->terrain().width(), 1)}},
            "off the map"},
           {{.action = AdminAction::remove, .entities = {Id{65}}}, "no entity 65"},
           {{.action = AdminAction::remove}, "either"},
           {{.action = AdminAction::balance, .text = "bad.toml", .file = "\nspeed = 1"}, "bad.toml:2"}}) {
    const AdminReply reply = rig.order(request);
    EXPECT_TRUE(reply.refused);
    EXPECT_TRUE(has_words(reply.message, words));
  }
  EXPECT_TRUE(rig.order({.action = AdminAction::audit}).audit.empty());
}

}  // namespace
}  // namespace myriad::testing
