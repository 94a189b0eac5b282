#include "match_rig.h"

#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/units/unit.h"
#include "protocol/session/json_frames.h"
#include "sim/game/scripted_players.h"

namespace myriad::testing {
namespace {

GatewayOptions with_shelves(GatewayOptions options, Shelves& shelves) {
  options.lobby.units = 120;
  options.lobby.seed = 1;
  options.lobby.replays = &shelves.replays;
  options.lobby.desyncs = &shelves.desyncs;
  return options;
}

GatewayOptions without_delay(GatewayOptions options) {
  options.lobby.limits.spectator_delay_seconds = 0;
  return options;
}

}  // namespace

const Game& skirmish() {
  static const Game game = [] {
    Game made = frontier::game();
    made.match_scenario = "battle";
    made.most_match_seats = 8;
    made.victories = {"conquest"};
    made.standing = [](const Survey& survey, Player seat) {
      using enum Standing::Fate;
      return Standing{survey.world().tick() < deciding_tick ? playing
                      : seat == 1                           ? won
                                                            : lost,
                      {{"tens", 10 * int64_t{seat}}}};
    };
    made.briefing = [](const Survey& survey, Player seat) {
      return std::vector{
          Value::of(GroundEdit{{static_cast<int32_t>(seat), static_cast<int32_t>(survey.world().tick() / 50)}})};
    };
    return made;
  }();
  return game;
}

MatchRig::MatchRig(GatewayOptions chosen, const Game& played)
    : Rig(with_shelves(std::move(chosen), *this), "frontier", 30, played) {
  deciding_tick = UINT64_MAX;
}

LockstepRig::LockstepRig(GatewayOptions chosen) : MatchRig(without_delay(std::move(chosen))) { lockstep = true; }

BitsPeer& MatchRig::join(const BitsPeer& host, bool watch) {
  BitsPeer& peer = visitor();
  EXPECT_TRUE(is_done(peer.ask(Value::of(protocol::JoinRoom{host.client.room()->code, watch}))));
  return peer;
}

std::vector<BitsPeer*> MatchRig::start_match(size_t people, size_t seats) {
  std::vector<BitsPeer*> peers = {&visitor()};
  protocol::CreateRoom plan;
  plan.lockstep = lockstep;
  plan.seats.resize(std::max({people, seats, size_t{2}}));
  EXPECT_TRUE(is_done(peers[0]->ask(Value::of(plan))));
  while (peers.size() < people) peers.push_back(&join(*peers[0]));
  EXPECT_TRUE(is_done(peers[0]->ask(Value::of(protocol::StartMatch{}))));
  return peers;
}

void MatchRig::play(int ticks) {
  for (; ticks > 0; --ticks) {
    for (BitsPeer& peer : bits_peers) {
      const protocol::RoomState* room = peer.client.room();
      if (!peer.awake || peer.client.replica() == nullptr || room == nullptr || room->seat == 0) continue;
      const ReplicaSurvey own = peer.client.replica()->survey(peer.client.viewer());
      for (Value& command : Script(own.survey, peer.client.viewer()).run()) peer.client.request(std::move(command));
    }
    tick();
  }
}

const Simulation& MatchRig::match_world(const BitsPeer& peer) const {
  return *server->gateway().sessions().find(peer.connection)->host->world();
}

protocol::Recording MatchRig::recording(RecordingStore& shelf, const std::string& name) {
  std::string chosen = name;
  shelf.browse(
      [&](const std::string& newest, const protocol::RecordingHeader& /*header*/, const std::string& /*source*/) {
        if (chosen.empty()) chosen = newest;
        return false;
      });
  const std::shared_ptr<const std::string> bytes = shelf.fetch(chosen);
  if (!bytes) throw std::runtime_error("nothing was kept");
  auto read = protocol::read_recording(*bytes);
  if (!read) throw std::runtime_error(read.error());
  return *read;
}

Value march_order(const BitsPeer& peer, Player seat) {
  frontier::Move move;
  peer.client.replica()->survey(seat).survey.each_owned<frontier::Unit>(seat, [&](const Head& unit) {
    move.units.push_back(unit.id);
    move.to = unit.at;
  });
  return Value::of(move);
}

uint64_t hash_at(const BitsPeer& peer) { return Survey(*peer.client.world()).hash(); }

::testing::AssertionResult is_done(const Value& answer) {
  if (answer.as<protocol::Done>() != nullptr) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << protocol::json_reply({0, answer});
}

::testing::AssertionResult is_refusal(const Value& answer, const std::string& words) {
  return is_refusal(Json::parse(protocol::json_reply({0, answer})), words);
}

}  // namespace myriad::testing
