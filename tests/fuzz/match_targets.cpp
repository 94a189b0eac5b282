// What a match brings in: a lobby's requests, a server's rounds, and the files of replays and desync reports.
#include "base/toml_file.h"
#include "client/replica/lockstep/desync.h"
#include "client/replica/lockstep/replay_player.h"
#include "protocol/session/frames.h"

#include "base/logging.h"
#include "server/accounts/names.h"
#include "server/match/lockstep_simulation.h"
#include "server/server.h"
#include "sim/game/scripted_players.h"
#include "sim/save/save.h"
#include "support/fake_network.h"
#include "support/frontier_worlds.h"
#include "targets.h"

namespace myriad::testing {
namespace {

constexpr size_t replay_checksum_bytes = 8;
constexpr std::string_view between_requests = "<next>";

// A desync report of a short battle, whose first player's orders come in its rounds.
const protocol::Recording& sample_report() {
  static const protocol::Recording report = [] {
    LockstepSimulation match(scenario("battle", 40), "A sample", {1});
    for (int tick = 0; tick < 16; ++tick) {
      const Survey survey(match.world());
      for (const Value& command : Script(survey, 1).run()) match.add(*match.check(1, command));
      if (tick == 14) match.set_people({1, 2});
      match.step();
    }
    protocol::Recording made = match.finish();
    made.header.score.seats = {{"ada", 1, Standing::Fate::won, {{"kills", 3}}}};
    made.divergence = {1, {Id{7}, "ada"}, save_world(Survey(match.world()))};
    return made;
  }();
  return report;
}

// Saves have their own targets and their own checksums, so here they are left out and then put back.
std::vector<std::string> replay_seeds() {
  protocol::Recording bare = sample_report();
  for (protocol::Keyframe& keyframe : bare.keyframes) keyframe = {keyframe.tick, keyframe.hash, keyframe.control};
  bare.divergence = {1, {Id{7}, "ada"}, ""};
  const std::string file = protocol::write_recording(bare);
  return {file.substr(0, file.size() - replay_checksum_bytes)};
}

bool play_repaired(const std::string& body) {
  BitWriter checksum;
  checksum.bits(hash_text(body), 64);
  (void)protocol::read_recording_header(body);
  auto recording = protocol::read_recording(body + checksum.take());
  if (!recording) return false;
  const protocol::Recording& sample = sample_report();
  for (protocol::Keyframe& keyframe : recording->keyframes) {
    keyframe.shared_bytes = 0;
    keyframe.rest = sample.save_of(sample.keyframe_for(keyframe.tick));
  }
  const std::array games = {&frontier::game()};
  if (auto& divergence = recording->divergence) {
    divergence->save = sample.divergence.value_or(protocol::Divergence()).save;
    (void)differences_in(games, *recording);
  }
  const auto player = ReplayPlayer::open(games, std::move(*recording));
  if (player) (*player)->seek(15);
  return static_cast<bool>(player);
}

std::vector<std::string> round_seeds() {
  FarMessage edit;
  edit.body = Value::of(GroundEdit{{100, 100, 3, 3}, true});
  edit.to = {Id{5}};
  return {std::ranges::max(sample_report().rounds, {}, &std::string::size), sample_report().rounds.at(14),
          protocol::round_frame(frontier::game(), {.inputs = {edit}}, 0)};
}

bool play_any_round(const std::string& frame) {
  static const std::unique_ptr<Simulation> world = scenario("battle", 40);
  protocol::ScriptControl control;
  return static_cast<bool>(protocol::play_round(frame, *world, control));
}

std::vector<std::string> lobby_seeds() {
  using namespace protocol;
  const RoomSetup plan = {{"Ours", true, "", 5, "conquest"}, {{1, false}, {2, true}, {1, false}}};
  std::string frames;
  for (const Value& body :
       {Value::of(CreateRoom{plan}), Value::of(SetRoom{plan}), Value::of(TakeSeat{3, 2}), Value::of(StartMatch{}),
        Value::of(MatchProgress{1}), Value::of(Say{"hello", ChatAudience::allies}), Value::of(Pause{}),
        Value::of(DesyncDump{1, "world", true}), Value::of(Block{Id{2}, false}), Value::of(AskNames{{Id{1}, Id{4}}}),
        Value::of(AllowWatching{}), Value::of(WatchSeat{1}), Value::of(ListRooms{}), Value::of(LeaveRoom{}),
        Value::of(EnterWorld{})}) {
    frames.append(request_frame(&frontier::game(), {3, body})).append(between_requests);
  }
  return {frames};
}

// Accepted if the connection is still open at the end.
bool visit_lobby(const std::string& frames) {
  start_logging({.level = LogLevel::error});
  static const std::unique_ptr<Simulation> world = scenario("battle", 10);
  static const Value balance = parse_rule_file(*world->game().balance, std::string(world->game().default_balance), "");
  FakeClock clock;
  FakeNetwork network;
  NoJournal journal;
  Metrics metrics;
  Server server(*world, network, clock, journal, metrics,
                {.lobby = {.balance = balance, .scenario = "battle", .units = 9}});
  const net::Connection connection = network.open(protocol::binary_subprotocol);
  const auto send = [&](std::string frame) {
    network.write(connection, false, std::move(frame));
    clock.time += std::chrono::milliseconds(100);
    server.run_once();
  };
  send(protocol::request_frame(nullptr,
                               {1, Value::of(protocol::Login{.rules = {protocol::rules_hash(world->game())}})}));
  for (size_t start = 0; start < frames.size();) {
    const size_t end = std::min(frames.find(between_requests, start), frames.size());
    send(frames.substr(start, end - start));
    start = end + between_requests.size();
  }
  return !network.line(connection).closed_because;
}

}  // namespace

std::vector<FuzzTarget> match_fuzz_targets() {
  return {{"replay", 100, replay_seeds, play_repaired},
          {"round", 2000, round_seeds, play_any_round},
          {"lobby_requests", 60, lobby_seeds, visit_lobby},
          {"chat_line", 5000, [] { return std::vector<std::string>{"Zoë: 李雷, go 🙂"}; },
           [](const std::string& text) { return is_plain_line(text); }}};
}

}  // namespace myriad::testing
