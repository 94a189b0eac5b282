// A match outlasts its server, and a server outlasts a match.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include <csignal>
#include <thread>

#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/units/unit.h"
#include "match_rig.h"
#include "server/thread_pool.h"
#include "sim/save/save.h"
#include "store/match/match_journal.h"

namespace myriad::testing {
namespace {

struct MatchDisk {
  ScratchFolder folder;
  MatchJournal matches{folder.path / "journal.db"};
};

struct JournaledRig : MatchDisk, MatchRig {
  explicit JournaledRig(const Game& played = skirmish())
      : MatchRig({.accounts_file = folder.path / "accounts.db",
                  .lobby = {.limits = {.spectator_delay_seconds = 3}, .journal = &matches}},
                 played) {}

  // Unlike `ask`, it lets no time pass until the journal has the command.
  Value order_durably(BitsPeer& peer, Value command) {
    const uint64_t id = peer.client.request(std::move(command));
    peer.exchange();
    tick(1, {});
    matches.load();
    tick();
    return std::ranges::find(peer.replies, id, &protocol::Reply::reply_to)->body;
  }
  void reconnect(BitsPeer& peer) {
    peer.connect();
    peer.await_welcome();
  }
};

TEST(MatchJournal, AMatchGoesOnFromItsLastTickWithItsSeatsAndItsWholeReplay) {
  JournaledRig rig;
  const std::vector<BitsPeer*> peers = rig.start_match(2, 3);
  BitsPeer& spectator = rig.join(*peers[0], true);
  peers[1]->ask(Value::of(protocol::AllowWatching{}));
  for (const int ticks : {30, 420, 5}) {
    rig.play(ticks);
    const Tick last = rig.match_world(*peers[0]).tick();
    const uint64_t hash = Survey(rig.match_world(*peers[0])).hash();
    rig.restart();
    rig.tick(20);
    // It stands still until someone is back.
    peers[1]->connect();
    peers[1]->exchange();
    while (!peers[1]->client.is_welcomed()) rig.tick(1, {});
    EXPECT_EQ(rig.match_world(*peers[1]).tick(), last);
    EXPECT_EQ(Survey(rig.match_world(*peers[1])).hash(), hash);
    EXPECT_EQ(peers[1]->client.room()->seat, 2);
    EXPECT_TRUE(peers[1]->client.room()->seats[1].allows_watching);
    const uint64_t epoch = spectator.client.epoch();
    for (BitsPeer* peer : {peers[0], &spectator}) rig.reconnect(*peer);
    EXPECT_EQ(spectator.client.room()->seat, 0);
    EXPECT_EQ(spectator.client.epoch(), epoch) << "the recovered world is too recent to show";
    rig.play(40);
    EXPECT_EQ(spectator.client.world()->tick() + 30, rig.match_world(spectator).tick());
  }
  deciding_tick = 0;
  rig.tick(2);
  const protocol::Recording replay = rig.recording(rig.replays);
  EXPECT_EQ(replay.keyframes.size(), 4U);
  protocol::ScriptControl control = replay.keyframes[0].control;
  const auto world = load_world(std::array{&skirmish()}, replay.save_of(replay.keyframes[0]));
  for (const std::string& round : replay.rounds) ASSERT_TRUE(protocol::play_round(round, **world, control)->agrees);
  EXPECT_EQ(Survey(**world).hash(), hash_at(*peers[0]));
  EXPECT_TRUE(rig.matches.load().empty());
}

TEST(MatchJournal, AnAcceptedCommandThatNoTickHasPlayedSurvivesAndLandsOnce) {
  JournaledRig rig;
  BitsPeer& player = *rig.start_match(2)[0];
  rig.play(5);
  player.ask(Value::of(protocol::Pause{}));
  const Value accepted = rig.order_durably(player, march_order(player, 1));
  ASSERT_NE(accepted.as<protocol::Accepted>(), nullptr);
  // The answer to this one is lost, so it is sent again.
  player.client.request(march_order(player, 1));
  player.exchange();
  player.awake = false;
  rig.tick();
  rig.restart();
  player.awake = true;
  rig.reconnect(player);
  rig.tick(5);
  EXPECT_EQ(player.client.unanswered(), 0U);
  EXPECT_EQ(rig.metric("myriad_commands_repeated_total"), 1);
  const JournaledMatch journaled = rig.matches.load().at(0);
  const Tick landed = accepted.as<protocol::Accepted>()->tick;
  const size_t bits = journaled.commands.back().encoded.size_bits();
  EXPECT_GE(8 * journaled.rounds.at(landed - 1).size(), 2 * bits + 16);
}

TEST(MatchJournal, ACommandIsNotAcceptedAndNoTickIsPlayedWhileTheDiskRefuses) {
  JournaledRig rig;
  BitsPeer& player = *rig.start_match(2)[0];
  rig.tick(5);
  rig.matches.load();
  Database saboteur(rig.folder.path / "journal.db");
  saboteur.execute("ALTER TABLE commands RENAME TO elsewhere");
  player.client.request(march_order(player, 1));
  rig.tick(2);
  while (!rig.matches.is_stalled()) std::this_thread::yield();
  const Tick stalled_on = rig.match_world(player).tick();
  rig.tick(10);
  EXPECT_EQ(rig.match_world(player).tick(), stalled_on);
  EXPECT_TRUE(player.heard<protocol::Accepted>().empty());
  saboteur.execute("ALTER TABLE elsewhere RENAME TO commands");
  rig.matches.load();
  rig.tick();
  EXPECT_EQ(player.heard<protocol::Accepted>().size(), 1U);
  EXPECT_GT(rig.match_world(player).tick(), stalled_on);
}

TEST(MatchJournal, OtherRulesGoOnFromWhereTheServerStopped) {
  Game game = skirmish();
  JournaledRig rig(game);
  BitsPeer& player = *rig.start_match(2)[0];
  rig.play(50);
  const Tick last = rig.match_world(player).tick();
  rig.server->gateway().stop_matches();
  ++game.source_hash;
  rig.restart();
  EXPECT_TRUE(player.heard<protocol::FinalScore>().empty());
  const JournaledMatch journaled = rig.matches.load().at(0);
  EXPECT_EQ(journaled.replay.header.first_tick, last);
  EXPECT_EQ(journaled.replay.header.rules, protocol::rules_hash(game));
  EXPECT_EQ(rig.visitor().ask(Value::of(protocol::JoinRoom{journaled.code, true})).as<protocol::Refused>(), nullptr);
}

TEST(MatchJournal, ADamagedMatchCostsNoOther) {
  JournaledRig rig;
  const std::string damaged = rig.start_match(1)[0]->client.room()->code;
  const std::string sound = rig.start_match(1)[0]->client.room()->code;
  rig.matches.load();
  Database(rig.folder.path / "journal.db").run("UPDATE checkpoints SET keyframe = x'00' WHERE code = ?1", damaged);
  rig.restart();
  const std::vector<JournaledMatch> left = rig.matches.load();
  ASSERT_EQ(left.size(), 1U);
  EXPECT_EQ(left[0].code, sound);
}

// A unit's rule does this for player 5, whom only the largest match has, from tick 20 on.
void (*planted_fault)() = nullptr;

void recurse_for_ever() {
  volatile char frame[256] = {};  // NOLINT(modernize-avoid-c-arrays)
  planted_fault();
  frame[0] = frame[1];
}

Game game_with_a_fault() {
  Game game = skirmish();
  game.kinds[detail::number_of<frontier::Unit>].step = [](Turn& turn, void* state) {
    if (turn.self().owner == 5 && turn.tick() >= 20) planted_fault();
    skirmish().kinds[detail::number_of<frontier::Unit>].step(turn, state);
  };
  return game;
}

class MatchCrash : public ::testing::Test {
#ifdef __SANITIZE_ADDRESS__
  __lsan::ScopedDisabler may_leak_;  // A crash abandons what the stack held.
#endif
};

TEST_F(MatchCrash, ARuleThatCrashesOrNeverReturnsEndsOnlyItsOwnMatch) {
  const Game game = game_with_a_fault();
  const std::unique_ptr<Parallel> threads = start_threads(3);
  MatchRig rig({.lobby = {.limits = {.longest_tick_ms = 1000}}}, game);
  // TSan cannot see TBB's locks, and leaks are excused on this thread alone.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  rig.world->run_on(*threads);
#endif
  const BitsPeer& settler = rig.bits();
  const BitsPeer& bystander = *rig.start_match(2)[0];
  const auto for_ever = [] {
    for (const volatile bool going = true; going;) {
    }
  };
  for (void (*fault)() : {+[] { (void)raise(SIGSEGV); }, +[] { std::abort(); }, recurse_for_ever, +for_ever}) {
    planted_fault = fault;
    JsonPeer& victim = rig.json();
    victim.log_in({{"lobby", true}});
    victim.ask({{"type", "create_room"}, {"seats", std::vector<Json>(5, Json::object())}});
    victim.ask({{"type", "start_match"}});
    const Tick before = bystander.client.replica()->tick();
    rig.play(30);
    const Json score = victim.heard("score");
    EXPECT_EQ(score["ending"], "crashed");
    EXPECT_EQ(rig.recording(rig.replays, score["replay"]).header.last_tick, score["tick"]);
    EXPECT_TRUE(is_refusal(victim.ask({{"type", "look"}}), "no place"));
    EXPECT_TRUE(is_refusal(victim.ask({{"type", "start_match"}}), "has started"));
    EXPECT_GT(bystander.client.replica()->tick(), before + 30);
    EXPECT_TRUE(settler.is_current());
    EXPECT_EQ(Simulation::rule_running(), Id::none);
  }
}

TEST_F(MatchCrash, ALookThatCrashesEndsOnlyTheMatch) {
  Game game = skirmish();
  MatchRig rig({}, game);
  JsonPeer& player = rig.json();
  player.log_in({{"lobby", true}});
  player.ask({{"type", "create_room"}});
  player.ask({{"type", "start_match"}});
  game.kinds[detail::number_of<frontier::Unit>].look = [](const void* /*state*/, const void* /*settings*/) -> Look {
    std::abort();
  };
  EXPECT_TRUE(is_refusal(player.ask({{"type", "look"}}), "has crashed"));
  rig.tick();
  EXPECT_EQ(player.heard("score")["ending"], "crashed");
}

TEST_F(MatchCrash, ACommandWhoseCheckCrashesIsRefusedAndTheMatchGoesOn) {
  Game game = skirmish();
  std::ranges::find(game.commands, &type_of<frontier::Move>(), &CommandType::type)->check =
      [](Referee& referee, const void* /*command*/) {
        if (referee.player() == 1) std::abort();
      };
  MatchRig rig({}, game);
  BitsPeer& player = *rig.start_match(2)[0];
  rig.tick(3);
  EXPECT_TRUE(is_refusal(player.ask(march_order(player, 1)), "crashed on this command"));
  EXPECT_TRUE(is_refusal(player.ask(march_order(player, 1)), "too many commands"));
  EXPECT_EQ(player.client.room()->stage, protocol::RoomStage::playing);
}

}  // namespace
}  // namespace myriad::testing
