// Who is sent what of a match, and who may sit where.
#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/units/unit.h"
#include "match_rig.h"
#include "protocol/session/json_frames.h"

namespace myriad::testing {
namespace {

using protocol::AllowWatching;
using protocol::JoinRoom;
using protocol::LeaveRoom;
using protocol::TakeSeat;
using protocol::WatchSeat;

constexpr uint32_t delay_seconds = 3;
constexpr Tick delay_ticks = 30;

GatewayOptions short_delay() { return {.lobby = {.limits = {.spectator_delay_seconds = delay_seconds}}}; }

// A seat for each team given. The first is the host's, and those after the people's stay open.
std::vector<BitsPeer*> start_teams(MatchRig& rig, const std::vector<uint8_t>& teams, size_t people) {
  std::vector<BitsPeer*> peers = {&rig.visitor()};
  protocol::CreateRoom plan;
  plan.listed = true;
  for (const uint8_t team : teams) plan.seats.push_back({team});
  EXPECT_TRUE(is_done(peers[0]->ask(Value::of(plan))));
  while (peers.size() < people) peers.push_back(&rig.join(*peers[0]));
  EXPECT_TRUE(is_done(peers[0]->ask(Value::of(protocol::StartMatch{}))));
  return peers;
}

TEST(MatchViews, EachSeatIsSentItsOwnViewUntilTheEndShowsEverything) {
  MatchRig rig;
  const std::vector<BitsPeer*> peers = rig.start_match(2, 3);
  rig.play(150);
  for (Player seat = 1; BitsPeer * peer : peers) {
    EXPECT_EQ(peer->client.room()->delivery, protocol::MatchDelivery::views);
    EXPECT_NE(stream_of(peer->client), nullptr);
    EXPECT_EQ(peer->client.replica()->tick(), rig.match_world(*peer).tick());
    EXPECT_EQ(peer->heard<GroundEdit>().back().x, seat++) << "its own briefing";
    EXPECT_FALSE(peer->heard<protocol::Accepted>().empty());
    EXPECT_GT(peer->client.totals().checksums, 0U);
    EXPECT_EQ(peer->client.totals().mismatches, 0U);
  }
  peers[0]->client.request(Value::of(protocol::DesyncDump{.last = true}));
  rig.tick(3);
  EXPECT_EQ(match_of(peers[0]->client), nullptr) << "a faked desync fetches no snapshot";

  deciding_tick = 0;
  rig.tick(2);
  for (const BitsPeer* peer : peers)
    EXPECT_EQ(protocol::hash_digits(hash_at(*peer)), peer->heard<protocol::FinalScore>().at(0).hash);
}

TEST(MatchViews, EveryoneIsToldOfLockstepAndAClientWithoutRulesIsStillStreamed) {
  MatchRig rig;
  rig.lockstep = true;
  BitsPeer& host = *rig.start_match(1, 3)[0];
  BitsPeer& thin = rig.bits(9, {.room = host.client.room()->code, .streamed = true});
  rig.tick(5);
  EXPECT_EQ(thin.client.room()->delivery, protocol::MatchDelivery::lockstep);
  EXPECT_NE(match_of(host.client), nullptr);
  EXPECT_NE(stream_of(thin.client), nullptr);
  EXPECT_EQ(thin.client.replica()->tick(), host.client.replica()->tick());

  MatchRig only_lockstep({.lobby = {.only_lockstep = true}});
  EXPECT_NE(match_of(only_lockstep.start_match(2)[1]->client), nullptr);
}

TEST(MatchViews, APlayerWhoReloadsDuringAPauseIsShownTheirView) {
  MatchRig rig;
  BitsPeer& player = *rig.start_match(2)[1];
  rig.tick(5);
  player.ask(Value::of(protocol::Pause{}));
  const Tick paused_on = rig.match_world(player).tick();
  player.connect();
  rig.tick(10);
  EXPECT_EQ(player.client.replica()->tick(), paused_on + 1);
  EXPECT_FALSE(march_order(player, 2).as<frontier::Move>()->units.empty());
}

TEST(MatchViews, ASpectatorSeesEverythingOnlyAfterTheDelay) {
  for (const bool lockstep : {false, true}) {
    MatchRig rig(short_delay());
    rig.lockstep = lockstep;
    BitsPeer& player = *rig.start_match(2)[0];
    BitsPeer& early = rig.join(player, true);
    EXPECT_EQ(early.client.room()->delay_seconds, delay_seconds);
    EXPECT_EQ(early.client.world()->tick(), 0U);
    rig.play(210);
    BitsPeer& late = rig.join(player, true);
    late.client.request(Value::of(protocol::DesyncDump{.last = true}));
    for (int tick = 0; tick < 230; ++tick) {
      rig.play(1);
      ASSERT_EQ(early.client.world()->tick() + delay_ticks, rig.match_world(player).tick());
      ASSERT_EQ(hash_at(late), hash_at(early));
    }
    EXPECT_EQ(late.client.totals().mismatches, 0U);
  }
}

TEST(MatchViews, ASideIsWatchedLiveOnlyWhileAllOfItAllows) {
  MatchRig rig(short_delay());
  const std::vector<BitsPeer*> peers = start_teams(rig, {1, 1, 2, 3}, 3);
  BitsPeer& spectator = rig.join(*peers[0], true);
  JsonPeer& reader = rig.json();
  reader.log_in({{"lobby", true}});
  reader.ask({{"type", "join_room"}, {"code", peers[0]->client.room()->code}, {"watch", true}});
  rig.play(40);
  EXPECT_TRUE(is_refusal(reader.ask({{"type", "look"}}), "no place"));
  EXPECT_TRUE(is_done(peers[0]->ask(Value::of(AllowWatching{}))));
  EXPECT_TRUE(is_refusal(spectator.ask(Value::of(WatchSeat{1})), "does not allow")) << "the ally has not";
  EXPECT_TRUE(is_refusal(spectator.ask(Value::of(WatchSeat{4})), "does not allow")) << "a computer cannot";
  EXPECT_TRUE(is_done(peers[1]->ask(Value::of(AllowWatching{}))));
  EXPECT_TRUE(is_refusal(peers[2]->ask(Value::of(WatchSeat{1})), "only their own side"));
  EXPECT_TRUE(spectator.client.room()->seats[0].watchable);

  EXPECT_TRUE(is_done(spectator.ask(Value::of(WatchSeat{1}))));
  EXPECT_EQ(reader.ask({{"type", "watch_seat"}, {"seat", 1}})["type"], "done");
  Json seen = reader.ask({{"type", "look"}});
  EXPECT_FALSE(seen["entities"].empty());
  EXPECT_EQ(reader.heard("ground_edit")["x"], 1);
  EXPECT_EQ(spectator.client.viewer(), 1U);
  EXPECT_FALSE(spectator.client.view(3));
  EXPECT_EQ(spectator.client.replica()->tick(), peers[0]->client.replica()->tick());
  EXPECT_EQ(spectator.client.replica()->counts().entities, peers[0]->client.replica()->counts().entities);
  EXPECT_TRUE(is_refusal(spectator.ask(march_order(spectator, 1)), "spectator"));

  EXPECT_TRUE(is_done(peers[1]->ask(Value::of(AllowWatching{false}))));
  EXPECT_EQ(spectator.client.room()->view, 0);
  EXPECT_EQ(spectator.client.world()->tick() + delay_ticks, rig.match_world(spectator).tick());
  EXPECT_TRUE(is_refusal(reader.ask({{"type", "look"}}), "no place"));
}

TEST(MatchViews, ASpectatorsChatDoesNotReachThePlayers) {
  MatchRig rig;
  BitsPeer& player = *rig.start_match(2)[0];
  BitsPeer& talker = rig.join(player, true);
  const BitsPeer& listener = rig.join(player, true);
  EXPECT_TRUE(is_done(talker.ask(Value::of(protocol::Say{.text = "they are in the north"}))));
  EXPECT_EQ(listener.heard<protocol::Chat>().size(), 1U);
  EXPECT_TRUE(player.heard<protocol::Chat>().empty());
}

TEST(Seats, ASeatIsKeptForWhoeverLeavesItAndIsTheOnlyOneTheyGet) {
  MatchRig rig;
  const std::vector<BitsPeer*> peers = rig.start_match(3);
  const std::string code = peers[0]->client.room()->code;
  for (const size_t leaver : {0U, 1U}) EXPECT_TRUE(is_done(peers[leaver]->ask(Value::of(LeaveRoom{}))));
  BitsPeer& newcomer = rig.join(*peers[2]);
  EXPECT_EQ(newcomer.client.room()->seat, 0);
  EXPECT_TRUE(is_refusal(newcomer.ask(Value::of(TakeSeat{1})), "taken"));
  EXPECT_TRUE(peers[1]->ask(Value::of(protocol::ListRooms{})).as<protocol::RoomList>()->rooms.at(0).yours);
  EXPECT_TRUE(is_done(peers[1]->ask(Value::of(JoinRoom{code, true}))));
  EXPECT_EQ(peers[1]->client.room()->seat, 2);
  EXPECT_TRUE(is_refusal(peers[1]->ask(Value::of(TakeSeat{1})), "cannot be changed"));
}

TEST(Seats, ASpectatorWhoReloadsOrReturnsIsGivenNoArmy) {
  MatchRig rig;
  BitsPeer& host = rig.visitor();
  host.ask(Value::of(protocol::CreateRoom{}));
  BitsPeer& spectator = rig.join(host, true);
  const auto seat_after_a_reload = [&] {
    spectator.connect();
    rig.tick(5);
    return spectator.client.room()->seat;
  };
  EXPECT_EQ(seat_after_a_reload(), 0);
  host.ask(Value::of(protocol::StartMatch{}));
  EXPECT_EQ(seat_after_a_reload(), 0);
  spectator.ask(Value::of(LeaveRoom{}));
  spectator.ask(Value::of(JoinRoom{host.client.room()->code}));
  EXPECT_TRUE(is_refusal(spectator.ask(Value::of(TakeSeat{2})), "has watched"));
  EXPECT_EQ(rig.join(host).client.room()->seat, 2) << "one who has seen nothing may still play";
}

TEST(Seats, AnOpenSeatOnAPersonsSideNeedsTheirLeave) {
  MatchRig rig;
  BitsPeer& host = *start_teams(rig, {1, 1}, 1)[0];
  EXPECT_EQ(rig.visitor().ask(Value::of(protocol::ListRooms{})).as<protocol::RoomList>()->rooms.at(0).open, 0);
  EXPECT_EQ(rig.join(host).client.room()->seat, 0);
  host.ask(Value::of(AllowWatching{}));
  EXPECT_EQ(rig.join(host).client.room()->seat, 2);
}

// What is sent on each tick of a match in which the second seat gives orders that depend on `plan`.
struct Twin {
  std::vector<std::string> shown;  // To the first seat, by the game's own rule of sight.
  std::vector<uint64_t> hashes;
  std::vector<std::string> to_player;
  std::vector<std::string> to_live_spectator;
  std::vector<std::string> to_delayed_spectator;
};

Twin play_twin(const Game& game, bool lockstep, uint64_t seed, uint64_t plan) {
  MatchRig rig(short_delay(), game);
  rig.options.lobby.units.reset();
  rig.options.lobby.seed = seed;
  rig.restart();
  rig.lockstep = lockstep;
  const std::vector<BitsPeer*> peers = rig.start_match(2);
  BitsPeer& live = rig.join(*peers[0], true);
  BitsPeer& delayed = rig.join(*peers[0], true);
  peers[0]->ask(Value::of(AllowWatching{}));
  live.ask(Value::of(WatchSeat{1}));
  rig.tick(3);
  for (BitsPeer* peer : {peers[0], &live, &delayed}) peer->awake = false;
  const auto overhear = [&](BitsPeer& peer) {
    std::string bytes;
    for (const std::string& frame : rig.network.line(peer.connection).queued)
      bytes += std::to_string(frame.size()) + frame;
    peer.exchange();
    return bytes;
  };

  const Simulation& world = rig.match_world(live);
  const Point target = march_order(*peers[0], 1).as<frontier::Move>()->to;
  const frontier::Move at_home = *march_order(*peers[1], 2).as<frontier::Move>();
  Random random(seed, plan);
  Twin twin;
  for (int tick = 0; tick < 900; ++tick) {
    // The enemy mills about at home, and then comes into sight.
    frontier::Move move = at_home;
    move.to = tick < 200 ? move.to : target;
    for (int32_t* along : {&move.to.x, &move.to.y}) *along += random.chance(1, 2) ? tiles(3) : -tiles(2);
    if (tick <= 200 && (tick % 20 == 0 || random.chance(1, 20))) peers[1]->client.request(Value::of(move));
    if (tick % 50 == 10) peers[0]->client.request(march_order(*peers[0], 1));
    rig.tick();
    twin.shown.push_back(protocol::json_seen(Survey(world), 1, 0));
    twin.hashes.push_back(Survey(world).hash());
    twin.to_player.push_back(overhear(*peers[0]));
    twin.to_live_spectator.push_back(overhear(live));
    twin.to_delayed_spectator.push_back(overhear(delayed));
  }
  return twin;
}

template <class Item>
size_t first_difference(const std::vector<Item>& one, const std::vector<Item>& other) {
  return static_cast<size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
}

TEST(TwinMatches, SendTheSameBytesUntilTheirDifferenceShows) {
  for (const uint64_t seed : {3U, 41U, 977U}) {
    SCOPED_TRACE(seed);
    const Twin one = play_twin(frontier::game(), false, seed, 1);
    const Twin other = play_twin(frontier::game(), false, seed, 2);
    const size_t differs = first_difference(one.hashes, other.hashes);
    const size_t shows = first_difference(one.shown, other.shown);
    ASSERT_LT(differs + 100, shows);
    ASSERT_LT(shows, one.shown.size());
    EXPECT_GE(first_difference(one.to_player, other.to_player), shows);
    EXPECT_LT(first_difference(one.to_player, other.to_player), one.shown.size());
    EXPECT_GE(first_difference(one.to_live_spectator, other.to_live_spectator), shows);
    EXPECT_EQ(first_difference(one.to_delayed_spectator, other.to_delayed_spectator), differs + delay_ticks);
  }
}

TEST(TwinMatches, DifferTooSoonWhenALeakIsPlanted) {
  Game leaky = frontier::game();
  leaky.briefing = [](const Survey& survey, Player /*seat*/) {
    int32_t enemies = 0;
    survey.each_owned<frontier::Unit>(2, [&](const Head& unit) { enemies ^= unit.at.x; });
    return std::vector{Value::of(GroundEdit{{enemies % 2, 0}})};
  };
  for (const bool lockstep : {false, true}) {
    const Game& game = lockstep ? frontier::game() : leaky;
    const Twin one = play_twin(game, lockstep, 3, 1);
    const Twin other = play_twin(game, lockstep, 3, 2);
    EXPECT_LT(first_difference(one.to_player, other.to_player), first_difference(one.shown, other.shown));
  }
}

}  // namespace
}  // namespace myriad::testing
