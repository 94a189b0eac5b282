#include "match_rig.h"

namespace myriad::testing {
namespace {

std::vector<int> percents_told(JsonPeer& peer) {
  peer.heard("");
  std::vector<int> percents;
  for (const Json& message : peer.inbox) {
    if (message["type"] == "dilation") percents.push_back(message["percent"]);
  }
  return percents;
}

TEST(Pause, PlayersAndNewcomersAreToldOnceWhenTheDiskStopsTheWorldAndWhenItGoesOn) {
  MatchRig rig;
  JsonPeer& present = rig.guest();
  const BitsPeer& binary = rig.bits();
  const BitsPeer& in_a_match = *rig.start_match(1)[0];
  rig.journal.stalled = true;
  rig.tick(15);
  EXPECT_TRUE(percents_told(present).empty()) << "a slow write is no news";
  rig.tick(10);
  EXPECT_TRUE(has_words(present.heard("announcement").value("text", ""), "paused: the server cannot save it"));
  EXPECT_EQ(rig.metric("myriad_speed_ratio"), 0);

  JsonPeer& returning = rig.json();
  returning.log_in({{"token", present.welcome["token"]}});
  JsonPeer& newcomer = rig.json();
  newcomer.send(R"({"type":"login","id":1})");
  rig.tick(100);
  for (JsonPeer* peer : {&present, &returning, &newcomer}) {
    EXPECT_EQ(percents_told(*peer), std::vector{0});
    EXPECT_TRUE(has_words(peer->heard("announcement").value("text", ""), "paused"));
    peer->inbox.clear();
  }

  rig.journal.stalled = false;
  rig.tick(50);
  for (JsonPeer* peer : {&present, &returning, &newcomer}) {
    EXPECT_EQ(percents_told(*peer), std::vector{100}) << "the pause is not measured as overload";
    EXPECT_EQ(peer->heard("announcement")["text"], "The world is running again.");
  }
  EXPECT_EQ(newcomer.await(1)["type"], "welcome");
  EXPECT_EQ(rig.metric("myriad_speed_ratio"), 1);
  EXPECT_EQ(binary.heard<protocol::Dilation>().at(0).percent, 0);
  EXPECT_EQ(binary.heard<protocol::Announcement>().size(), 2U);
  EXPECT_TRUE(in_a_match.heard<protocol::Dilation>().empty());
}

TEST(Pause, AGatewayThatIsSentNoTicksSaysSo) {
  Rig rig;
  JsonPeer& peer = rig.guest();
  rig.clock.time += std::chrono::seconds(5);
  rig.server->poll({});
  rig.tick();
  EXPECT_EQ(percents_told(peer), (std::vector{0, 100}));
}

}  // namespace
}  // namespace myriad::testing
