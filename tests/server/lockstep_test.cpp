#include "client/replica/lockstep/desync.h"
#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/units/unit.h"
#include "match_rig.h"
#include "protocol/lobby/commands.h"
#include "sim/query/region_lookup.h"

namespace myriad::testing {
namespace {

Tick tick_at(const BitsPeer& peer) { return peer.client.world()->tick(); }

// Lowers one unit's health in the client's own copy, as a fault in its build might.
Id plant_fault(const BitsPeer& peer) {
  auto& world = const_cast<Simulation&>(*peer.client.world());  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  const RegionState& region = *regions_held_by(Survey(world), 1).front();
  std::vector<EntityCopy> entities = region.entity_copies();
  const auto victim = std::ranges::find_if(entities, [](const EntityCopy& entity) {
    return entity.kind() == detail::number_of<frontier::Unit> && !entity.head().gone &&
           static_cast<const Entity<frontier::Unit>&>(entity.head()).state.health > 30;
  });
  --static_cast<Entity<frontier::Unit>&>(victim->head()).state.health;
  const Id id = victim->head().id;
  world.put_region(RegionKey(region.key), std::move(entities));
  return id;
}

TEST(Lockstep, PlayersComputersAndSpectatorsEndWithOneHash) {
  LockstepRig rig;
  std::vector<BitsPeer*> peers = rig.start_match(3, 5);
  const std::vector<BitsPeer*> elsewhere = rig.start_match(1);
  rig.play(60);
  BitsPeer& spectator = rig.join(*peers[0], true);
  EXPECT_TRUE(is_refusal(spectator.ask(march_order(spectator, 1)), "spectator"));
  EXPECT_TRUE(is_refusal(peers[1]->ask(march_order(*peers[1], 1)), "is not yours"));
  BitsPeer& latecomer = rig.join(*peers[0]);
  EXPECT_EQ(latecomer.client.viewer(), 4U);
  EXPECT_NE(latecomer.ask(march_order(latecomer, 4)).as<protocol::Accepted>(), nullptr);
  deciding_tick = 200;
  rig.play(200);

  peers.insert(peers.end(), {&spectator, &latecomer});
  for (const BitsPeer* peer : peers) {
    ASSERT_EQ(peer->heard<protocol::FinalScore>().size(), 1U);
    EXPECT_EQ(tick_at(*peer), 200U);
    EXPECT_EQ(protocol::hash_digits(hash_at(*peer)), peers[0]->heard<protocol::FinalScore>()[0].hash);
    EXPECT_EQ(peer->client.totals().mismatches, 0U);
  }
  EXPECT_GT(peers[2]->heard<protocol::Accepted>().size(), 5U);
  EXPECT_GT(peers[2]->client.world()->deaths(), 0U);
  EXPECT_NE(hash_at(*elsewhere[0]), hash_at(*peers[0]));
  EXPECT_TRUE(is_refusal(peers[0]->ask(march_order(*peers[0], 1)), "no match is being played"));
}

TEST(Lockstep, EachClientIsBriefedFromItsOwnWorld) {
  LockstepRig rig;
  BitsPeer& player = *rig.start_match(2)[1];
  BitsPeer& spectator = rig.join(player, true);
  rig.play(60);
  ASSERT_EQ(player.heard<GroundEdit>().size(), 2U) << "once at the start, and once when it changed";
  EXPECT_EQ(player.heard<GroundEdit>()[1].x, 2);
  EXPECT_FALSE(player.client.view(1));
  EXPECT_TRUE(spectator.heard<GroundEdit>().empty());
  EXPECT_TRUE(spectator.client.view(1));
  rig.tick();
  EXPECT_EQ(spectator.heard<GroundEdit>().at(0).x, 1);
}

TEST(Lockstep, ASetOfOwnUnitsSurvivesItsRanks) {
  LockstepRig rig;
  const Survey survey(*rig.start_match(1)[0]->client.world());
  std::vector<Id> own = march_order(rig.bits_peers[0], 1).as<frontier::Move>()->units;
  std::ranges::sort(own);
  const auto relayed = [&](const std::vector<Id>& units) {
    frontier::Stop stop;
    stop.units = units;
    BitWriter out;
    protocol::write_command(out, survey, {1, Value::of(stop)});
    const std::string bytes = out.take();
    BitReader in(bytes);
    const protocol::PlayerCommand order = protocol::read_command(in, survey);
    EXPECT_TRUE(in.finish());
    return order.command.as<frontier::Stop>()->units;
  };
  Random random(1, 2);
  for (uint32_t percent = 0; percent <= 100; ++percent) {
    std::vector<Id> chosen;
    std::ranges::copy_if(own, std::back_inserter(chosen), [&](Id) { return random.chance(percent, 100); });
    EXPECT_EQ(relayed(chosen), chosen);
  }
  EXPECT_EQ(relayed({own[2], Id{UINT64_MAX}, own[0], own[2]}), (std::vector{own[0], own[2]}));
  const std::vector<Id> mixed = {own[1], march_order(rig.bits_peers[0], 2).as<frontier::Move>()->units.at(0), own[0]};
  EXPECT_EQ(relayed(mixed), mixed);
}

TEST(Lockstep, InputDelayFollowsEachPlayersOwnLatency) {
  LockstepRig rig;
  const std::vector<BitsPeer*> peers = rig.start_match(2);
  const auto delay_of = [&](BitsPeer& peer) {
    rig.tick(10);
    EXPECT_NE(peer.ask(march_order(peer, peer.client.viewer())).as<protocol::Accepted>(), nullptr);
    return peer.client.input_delay_ticks();
  };
  const Tick least = delay_of(*peers[1]);
  EXPECT_LE(least, 2U);
  peers[1]->delay_down = peers[1]->delay_up = 3;
  EXPECT_EQ(delay_of(*peers[1]), least + 6);
  EXPECT_EQ(delay_of(*peers[0]), least);
  peers[1]->delay_down = peers[1]->delay_up = 0;
  EXPECT_EQ(delay_of(*peers[1]), least);
}

TEST(Lockstep, AStalledPlayerFreezesNobodyAndCatchesUpFromASnapshot) {
  LockstepRig rig;
  const std::vector<BitsPeer*> peers = rig.start_match(2);
  peers[1]->awake = false;
  const Tick stalled_on = tick_at(*peers[1]);
  rig.play(200);
  const uint64_t queued = rig.network.line(peers[1]->connection).queued_bytes;
  rig.play(200);
  EXPECT_EQ(tick_at(*peers[0]), stalled_on + 400);
  EXPECT_TRUE(peers[0]->client.room()->seats[1].lagging);
  EXPECT_EQ(rig.network.line(peers[1]->connection).queued_bytes, queued);

  peers[1]->awake = true;
  rig.play(3);
  EXPECT_EQ(hash_at(*peers[1]), hash_at(*peers[0]));
  EXPECT_LT(peers[1]->client.totals().ticks, 200U);
  EXPECT_FALSE(peers[0]->client.room()->seats[1].lagging);
}

TEST(Lockstep, APlayerWhoIsCutOffReturnsToTheSeatAndTheirCommandLandsOnce) {
  LockstepRig rig;
  const std::vector<BitsPeer*> peers = rig.start_match(2);
  BitsPeer& cut = *peers[1];
  cut.client.request(march_order(cut, 2));
  cut.exchange();
  cut.awake = false;
  rig.tick();
  const Tick landed = tick_at(*peers[0]);
  rig.network.close(cut.connection, "cut");
  rig.play(30);
  EXPECT_FALSE(peers[0]->client.room()->seats[1].connected);

  cut.awake = true;
  cut.connect();
  rig.tick(5);
  EXPECT_EQ(cut.client.viewer(), 2U);
  EXPECT_EQ(cut.heard<protocol::Accepted>().at(0).tick, landed);
  EXPECT_EQ(rig.metric("myriad_commands_repeated_total"), 1);
  EXPECT_EQ(hash_at(cut), hash_at(*peers[0]));
}

TEST(Lockstep, TheComputerStandsInForOneWhoIsAwayAndAnEmptyMatchEnds) {
  LockstepRig rig({.lobby = {.limits = {.seconds_away = 2}}});
  const std::vector<BitsPeer*> peers = rig.start_match(2);
  rig.network.close(peers[1]->connection, "cut");
  rig.play(210);
  peers[1]->connect();
  rig.play(5);
  EXPECT_EQ(hash_at(*peers[1]), hash_at(*peers[0]));
  const Tick last = tick_at(*peers[0]);
  for (const BitsPeer* peer : peers) rig.network.close(peer->connection, "cut");
  rig.tick(25);

  const protocol::Recording replay = rig.recording(rig.replays);
  EXPECT_EQ(replay.header.score.ending, protocol::MatchEnding::abandoned);
  EXPECT_EQ(replay.header.last_tick, last);
  EXPECT_EQ(replay.keyframe_for(200).control.people, std::vector<Player>{1});
  EXPECT_EQ(replay.keyframe_for(last).control.people, (std::vector<Player>{1, 2}));
}

TEST(Lockstep, PausesAreSharedAndLimited) {
  LockstepRig rig;
  const std::vector<BitsPeer*> peers = rig.start_match(2);
  const auto pause = [&](size_t who, bool paused) { return peers[who]->ask(Value::of(protocol::Pause{paused})); };
  EXPECT_TRUE(is_done(pause(0, true)));
  const Tick paused_on = tick_at(*peers[1]);
  EXPECT_EQ(peers[1]->client.room()->paused_by, 1);
  EXPECT_EQ(peers[1]->ask(march_order(*peers[1], 2)).as<protocol::Accepted>()->tick, paused_on + 1);
  rig.tick(20);
  EXPECT_EQ(tick_at(*peers[1]), paused_on);
  rig.tick(1, Room::longest_pause);
  EXPECT_GT(tick_at(*peers[1]), paused_on);
  for (uint32_t used = 1; used < Room::pauses_per_seat; ++used) {
    EXPECT_TRUE(is_done(pause(0, true)));
    EXPECT_TRUE(is_done(pause(1, false)));
  }
  EXPECT_TRUE(is_refusal(pause(0, true), "no pauses are left"));
  EXPECT_TRUE(is_refusal(rig.join(*peers[0], true).ask(Value::of(protocol::Pause{})), "spectator"));
}

TEST(Desync, APlantedFaultIsFoundNamedAndHealedThoughItsReportIsSlow) {
  LockstepRig rig;
  const std::vector<BitsPeer*> peers = rig.start_match(3);
  rig.play(215);
  BitsPeer& odd = *peers[1];
  odd.delay_up = 60;
  const Id victim = plant_fault(odd);
  const Tick first_wrong = tick_at(odd) + 1;
  rig.play(1);
  EXPECT_NE(hash_at(odd), hash_at(*peers[0]));
  // The hashes may agree again by now, if the battle has killed the unit.
  rig.play(49);
  EXPECT_TRUE(odd.heard<protocol::Resynced>().empty());
  rig.play(40);
  for (const BitsPeer* peer : peers) {
    EXPECT_EQ(hash_at(*peer), hash_at(*peers[0]));
    EXPECT_EQ(peer->heard<protocol::Resynced>().size(), peer == &odd ? 1U : 0U);
  }

  const protocol::Recording report = rig.recording(rig.desyncs);
  EXPECT_EQ(report.header.last_tick, first_wrong);
  EXPECT_EQ(report.divergence.value().seat, 2U);
  EXPECT_EQ(report.divergence.value().who.player, Id{odd.client.player()});
  const auto differences = differences_in(std::array{&skirmish()}, report);
  ASSERT_TRUE(differences) << differences.error();
  ASSERT_EQ(differences->size(), 1U);
  const Difference& difference = differences->front();
  EXPECT_EQ(difference.entity, victim);
  EXPECT_EQ(difference.field, "health");
  EXPECT_EQ(std::stoi(difference.server), std::stoi(difference.client) + 1);
}

TEST(Desync, OneThatRecursTakesAPlayerOffLockstepAndRemovesASpectator) {
  LockstepRig rig;
  const std::vector<BitsPeer*> peers = rig.start_match(2);
  BitsPeer& spectator = rig.join(*peers[0], true);
  for (const BitsPeer* odd : {&spectator, peers[1]}) {
    for (uint32_t count = 0; count < Match::most_desyncs; ++count) {
      plant_fault(*odd);
      rig.tick(3);
    }
  }
  EXPECT_TRUE(has_words(spectator.heard<protocol::LeftRoom>().at(0).reason, "differed too often"));
  for (int faked = 0; faked < 5; ++faked) peers[1]->client.request(Value::of(protocol::DesyncDump{.last = true}));
  rig.play(10);
  EXPECT_EQ(peers[0]->client.room()->stage, protocol::RoomStage::playing);
  EXPECT_EQ(peers[1]->heard<protocol::Resynced>().size(), Match::most_desyncs);
  EXPECT_NE(stream_of(peers[1]->client), nullptr);
  EXPECT_EQ(tick_at(*peers[1]), tick_at(*peers[0]));
  peers[1]->connect();
  rig.tick(5);
  EXPECT_EQ(peers[1]->client.viewer(), 2U);
  EXPECT_NE(stream_of(peers[1]->client), nullptr);
  EXPECT_EQ(rig.recording(rig.desyncs).divergence.value().seat, 2U);
}

}  // namespace
}  // namespace myriad::testing
