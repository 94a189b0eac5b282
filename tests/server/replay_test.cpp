#include <fstream>

#include "client/capi/c_interface.h"
#include "client/replica/lockstep/replay_player.h"
#include "client/view/draw_list.h"
#include "match_rig.h"

namespace myriad::testing {
namespace {

constexpr Tick recorded_ticks = 450;

struct RecordedMatch {
  protocol::Recording recording;
  std::map<Tick, uint64_t> hashes;  // As a player saw them.
};

const RecordedMatch& recorded_match() {
  static const RecordedMatch match = [] {
    LockstepRig rig;
    const BitsPeer& player = *rig.start_match(2, 3)[0];
    deciding_tick = recorded_ticks;
    RecordedMatch made;
    while (player.heard<protocol::FinalScore>().empty()) {
      rig.play(1);
      made.hashes[player.client.world()->tick()] = hash_at(player);
    }
    made.recording = rig.recording(rig.replays, player.heard<protocol::FinalScore>()[0].replay);
    return made;
  }();
  return match;
}

std::unique_ptr<ReplayPlayer> player_of(protocol::Recording recording, const Game& game = skirmish()) {
  auto player = ReplayPlayer::open(std::array{&game}, std::move(recording));
  if (!player) throw std::runtime_error(player.error());
  return std::move(*player);
}

TEST(Replay, EveryPassGivesTheRecordedHashesHoweverItIsRewound) {
  const RecordedMatch& match = recorded_match();
  const std::unique_ptr<ReplayPlayer> player = player_of(match.recording);
  Random random(21, 1);
  for (int pass = 0; pass < 40; ++pass) {
    const Tick tick = pass % 8 == 0 ? 0 : random.below(recorded_ticks);
    player->seek(tick);
    ASSERT_EQ(player->world().tick(), tick);
    for (uint32_t steps = 2 + random.below(30); steps > 0 && player->step(); --steps) {
      if (const auto seen = match.hashes.find(player->position()); seen != match.hashes.end()) {
        ASSERT_EQ(Survey(player->world()).hash(), seen->second) << "pass " << pass << ", tick " << seen->first;
      }
    }
  }
  EXPECT_TRUE(player->verify()) << player->fault();
  EXPECT_EQ(Survey(player->world()).hash(), match.hashes.at(recorded_ticks));
}

TEST(Replay, VerifyingNamesTheFirstTickThatWasTamperedWith) {
  protocol::Recording recording = recorded_match().recording;
  const auto ordered = std::ranges::max_element(recording.rounds, {}, &std::string::size);
  const auto tick = static_cast<Tick>(ordered - recording.rounds.begin()) + 1;
  *ordered = protocol::round_frame(skirmish(), {}, recorded_match().hashes.at(tick));
  const std::unique_ptr<ReplayPlayer> player = player_of(recording);
  EXPECT_FALSE(player->verify());
  EXPECT_EQ(player->fault(), "tick " + std::to_string(tick) + " does not give the recorded hash");
}

TEST(Replay, ADamagedOrNewerFileIsRefusedWithTheCause) {
  const std::string file = protocol::write_recording(recorded_match().recording);
  const auto error_with = [&](size_t place) {
    std::string changed = file;
    changed[place] ^= 2;
    return protocol::read_recording(changed).error();
  };
  EXPECT_EQ(error_with(0), "not a replay");
  EXPECT_TRUE(has_words(error_with(8), "recorded in format 3"));
  EXPECT_TRUE(has_words(error_with(file.size() / 2), "checksum"));
  for (size_t size = 0; size < file.size(); size += 1 + size / 4)
    EXPECT_FALSE(protocol::read_recording(file.substr(0, size)));
  EXPECT_FALSE(protocol::read_recording(file + '\0'));
}

TEST(Replay, UnderOtherRulesItSaysSoAndShowsItsKeyframes) {
  // A new message renumbers nothing that is stored by name, but it changes the description, so the saves migrate.
  Game later = skirmish();
  later.add_messages<protocol::Resynced>();
  const std::unique_ptr<ReplayPlayer> player = player_of(recorded_match().recording, later);
  EXPECT_TRUE(has_words(player->warning(), "other rules"));
  player->seek(399);
  EXPECT_EQ(Survey(player->world()).hash(), recorded_match().hashes.at(200));
  player->step();
  EXPECT_EQ(Survey(player->world()).hash(), recorded_match().hashes.at(400));
  player->seek(recorded_ticks);
  EXPECT_EQ(player->world().tick(), recorded_ticks);
  EXPECT_FALSE(player->verify());
}

TEST(Replay, TheCInterfacePlaysAtAnySpeedAndInAnyView) {
  const std::unique_ptr<MyriadClient, void (*)(MyriadClient*)> owner(open_client({&skirmish()}), myriad_client_close);
  MyriadClient* client = owner.get();
  const auto text_of = [](const MyriadBytes* bytes) {
    return std::string(static_cast<const char*>(bytes->data), bytes->size);
  };
  const auto status = [&] { return Json::parse(text_of(myriad_client_status(client))); };
  const auto in_sight = [&] {
    const MyriadBytes* bytes = myriad_client_entities(client);
    const std::span all(static_cast<const EntityView*>(bytes->data), bytes->size / sizeof(EntityView));
    return std::ranges::count_if(
        all, [](const EntityView& one) { return one.has(EntityView::in_sight) && one.activity != 0; });
  };
  EXPECT_FALSE(myriad_replay_open(client, "junk", 4));
  EXPECT_EQ(text_of(myriad_client_failure(client)), "not a replay");
  const std::string file = protocol::write_recording(recorded_match().recording);
  ASSERT_TRUE(myriad_replay_open(client, file.data(), file.size()));
  const Json info = Json::parse(text_of(myriad_replay_info(client)));
  EXPECT_EQ(info["keyframes"], Json::parse("[0,200,400,450]"));
  EXPECT_EQ(info["score"]["seats"][2]["name"], "Computer 3");

  EXPECT_EQ(myriad_replay_advance(client, 150, 50), 0U);
  EXPECT_EQ(myriad_replay_advance(client, 50, 50), 1U);
  EXPECT_EQ(myriad_replay_advance(client, 1000, 400), 40U);
  EXPECT_EQ(myriad_replay_advance(client, UINT32_MAX, UINT32_MAX), 64U);
  const Json before = status();
  myriad_replay_seek(client, 60);
  EXPECT_EQ(status()["hash"], protocol::hash_digits(recorded_match().hashes.at(60)));
  EXPECT_GT(status()["epoch"], before["epoch"]);

  const auto everyones = in_sight();
  EXPECT_TRUE(myriad_client_view(client, 2));
  EXPECT_EQ(status()["player"], 2);
  EXPECT_GT(in_sight(), 0);
  EXPECT_LT(in_sight(), everyones);
  EXPECT_EQ(Json::parse(text_of(myriad_client_next_reply(client)))["x"], 2);
  EXPECT_EQ(Json::parse(text_of(myriad_client_standings(client)))[1]["scores"][0]["points"], 20);
}

TEST(Replay, AClientThatHasShownOneCanGoBackToTheWorld) {
  const protocol::Recording recording = recorded_match().recording;
  Rig rig({}, "battle", 30, skirmish());
  BitsPeer& peer = rig.bits();
  peer.client.disconnect();
  peer.client.open_replay(player_of(recording));
  peer.connect();
  peer.await_welcome();
  rig.tick(3);
  EXPECT_EQ(peer.client.replay(), nullptr);
  EXPECT_EQ(peer.client.viewer(), peer.client.player());
  EXPECT_TRUE(peer.is_current());
}

TEST(Replay, ARecorderStopsAtItsLimitWithATrueRecord) {
  const std::unique_ptr<ReplayPlayer> source = player_of(recorded_match().recording);
  const protocol::Recording& whole = source->recording();
  const size_t limit = protocol::most_recording_header_bytes + whole.keyframes[0].rest.size() + 10'000;
  const protocol::ScriptControl control = whole.keyframes[0].control;
  const Survey survey(source->world());
  Recorder recorder("", survey, control, limit);
  while (source->step()) recorder.add(whole.rounds[source->position() - 1], survey, control, survey.hash());
  recorder.finish(survey, control);
  EXPECT_TRUE(recorder.is_full());
  EXPECT_GT(recorder.recording().header.last_tick, 200U);
  EXPECT_LT(protocol::write_recording(recorder.recording()).size(), limit);
  EXPECT_TRUE(player_of(recorder.recording())->verify());
}

TEST(RecordingStore, KeepsTheNewestWithinItsSizeAndFindsThemAgain) {
  const ScratchFolder folder;
  const std::string file = protocol::write_recording(recorded_match().recording);
  std::ofstream(folder.path / "notes.txt") << "the operator's";
  {
    RecordingStore shelf(folder.path, ".replay", file.size() * 5 / 2);
    for (const char* stem : {"a", "b", "c", "d"}) shelf.put(stem, recorded_match().recording);
    EXPECT_EQ(*shelf.fetch("d.replay"), file) << "written yet or not";
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path), {}), 3);
  RecordingStore shelf(folder.path, ".replay", file.size() * 5 / 2);
  EXPECT_EQ(*shelf.fetch("c.replay"), file);
  for (const char* name : {"b.replay", "notes.txt", "./c.replay"}) EXPECT_EQ(shelf.fetch(name), nullptr);
  shelf.browse([](const std::string& /*name*/, const protocol::RecordingHeader& header, const std::string& /*source*/) {
    EXPECT_EQ(header.last_tick, recorded_ticks);
    return true;
  });
}

}  // namespace
}  // namespace myriad::testing
