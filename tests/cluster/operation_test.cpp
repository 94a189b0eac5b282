// Rules that differ, upgrades, and what the logs hold.
#include "base/refusal.h"
#include "cluster/fake_cluster.h"
#include "cluster/transport/chunks.h"
#include "store/couriers.h"
#include "store/journal/entry.h"

namespace myriad::cluster {
namespace {

class ClusterOperation : public ::testing::Test {
 protected:
  void SetUp() override {
    newer.source_hash += 1;
    cluster.start(2);
    ASSERT_TRUE(cluster.run_to(30));
  }
  std::string refusal_of(const FakeProcess& process) {
    cluster.run_until([&] { return process.has_ended(); }, 10s);
    return process.refusal;
  }

  Game newer = couriers::game();
  FakeCluster cluster{couriers::game(), [] { return couriers::make_world(); }};
};

TEST_F(ClusterOperation, AWorkerOrGatewayWithOtherRulesIsRefused) {
  cluster.game = &newer;
  EXPECT_TRUE(refusal_of(cluster.add_worker()).starts_with("the cluster runs couriers under rules"));
  EXPECT_TRUE(refusal_of(*cluster.add_gateway().process).starts_with("the cluster runs couriers under rules"));
  EXPECT_EQ(cluster.total_of("members_refused_total"), 2);
  EXPECT_EQ(cluster.latest.loads.size(), 2U);
}

TEST_F(ClusterOperation, EveryRoleIsUpgradedAtOneCheckpoint) {
  ASSERT_TRUE(cluster.stop_coordinators());
  const TickReport last = cluster.latest;
  cluster.game = &newer;
  EXPECT_NE(refusal_of(cluster.add_coordinator()).find("--upgrade"), std::string::npos);
  cluster.options.upgrade = true;
  cluster.add_coordinator();
  EXPECT_NE(refusal_of(*cluster.workers[0]), "");
  cluster.add_worker();
  cluster.add_worker();
  ASSERT_TRUE(cluster.run_to(last.tick + 20));
  EXPECT_EQ(cluster.totals.hash, last.totals.value_or(WorldTotals()).hash);
  EXPECT_EQ(couriers::coins_in(*cluster.replay().world), int64_t{couriers::walkers} * couriers::coins_each);
}

TEST_F(ClusterOperation, AStopEndsWithACheckpointThoughItsLastTickStalls) {
  cluster.workers[1]->kill();
  ASSERT_TRUE(cluster.stop_coordinators());
  DurableLog durable_log(cluster.site.logs, [] {});
  const ManifestEntry last = ManifestEntry::read(durable_log.last(logs::manifests).bytes);
  EXPECT_GT(last.tick, 30U);
  EXPECT_EQ(last.journal_at, durable_log.last(logs::journal).at);
}

TEST_F(ClusterOperation, NewRulesNeverReplayAnOldJournal) {
  cluster.coordinators[0]->kill();
  cluster.game = &newer;
  cluster.options.upgrade = true;
  EXPECT_TRUE(refusal_of(cluster.add_coordinator()).starts_with("the journal goes on past the checkpoint of tick 0"));
}

TEST_F(ClusterOperation, AnOldJournalIsDiscardedOnlyAfterABackupThatHasIt) {
  for (FakeProcess* process : cluster.everyone) process->kill();
  const WholeWorld before = cluster.replay();
  FakeLogs backup;
  DurableLog copy(backup, [] {});
  cluster.game = &newer;
  cluster.options.upgrade = cluster.options.discard_journal = true;
  cluster.options.back_up = [&](DurableLog& logs, const auto& keep_lease) { copy_logs(logs, copy, keep_lease); };
  cluster.latest = {};
  cluster.add_coordinator();
  cluster.add_worker();
  cluster.add_worker();
  ASSERT_TRUE(cluster.run_to(1));
  EXPECT_LT(cluster.latest.tick, before.world->tick());
  ASSERT_TRUE(cluster.stop_coordinators());
  EXPECT_EQ(Survey(*cluster.replay().world).hash(), cluster.totals.hash);
  const WholeWorld kept = gather_world(copy, std::array{&couriers::game()}, Start::last_checkpoint, Parallel::serial());
  EXPECT_EQ(kept.world->tick(), before.world->tick());
  EXPECT_EQ(Survey(*kept.world).hash(), Survey(*before.world).hash());
}

TEST_F(ClusterOperation, TheWorldCanBeRewoundWithinItsWindow) {
  ASSERT_TRUE(cluster.stop_coordinators());
  cluster.options.checkpoint_ticks = 10;
  cluster.options.rewind_ticks = 50;
  cluster.add_coordinator();
  ASSERT_TRUE(cluster.run_to(150));
  DurableLog durable_log(cluster.site.logs, [] {});
  const auto world_at = [&](Tick tick) {
    return gather_world_at(durable_log, {&cluster.game, 1}, tick, Parallel::serial()).world;
  };
  const std::unique_ptr<Simulation> expected = couriers::make_world();
  while (expected->tick() < 103) expected->advance();
  EXPECT_EQ(Survey(*world_at(103)).hash(), Survey(*expected).hash());
  EXPECT_THROW(world_at(70), Refusal);
  EXPECT_THROW(world_at(1000), Refusal);
}

TEST_F(ClusterOperation, ARepairedTickReplacesTheOneThatCrashed) {
  for (FakeProcess* process : cluster.everyone) process->kill();
  const Tick tick = cluster.replay().world->tick() + 1;
  DurableLog durable_log(cluster.site.logs, [] {});
  for (const int32_t count : {1000, 7}) {
    std::vector inputs = {couriers::input_to(couriers::courier_id(0), Value::of(couriers::Coins{count}))};
    inputs[0].due = tick;
    ASSERT_TRUE(durable_log.append_after(logs::journal, write_entry(*cluster.game, tick, inputs, {}),
                                         durable_log.last(logs::journal).at));
  }
  cluster.add_coordinator();
  cluster.add_worker();
  ASSERT_TRUE(cluster.run_to(tick + 5));
  ASSERT_TRUE(cluster.stop_coordinators());
  const WholeWorld whole = cluster.replay();
  EXPECT_EQ(Survey(*whole.world).hash(), cluster.totals.hash);
  EXPECT_EQ(couriers::coins_in(*whole.world), int64_t{couriers::walkers} * couriers::coins_each + 7);
}

TEST_F(ClusterOperation, ACoordinatorThatReturnsLateChangesNothing) {
  const FakeProcess& standby = cluster.add_coordinator();
  cluster.coordinators[0]->frozen_until = cluster.site.now() + 8s;
  const Tick before = cluster.latest.tick;
  EXPECT_TRUE(cluster.run_until([&] { return cluster.latest.tick > before + 1; }, 4s));
  ASSERT_TRUE(cluster.run_to(before + 120));
  EXPECT_EQ(cluster.coordinators[0]->gauges.value_of("leading"), 0);
  EXPECT_EQ(standby.gauges.value_of("epochs_total"), 1);
  EXPECT_GT(cluster.replay().checkpoints_matched, 1U);
}

TEST_F(ClusterOperation, OnlyTheLastTwoCheckpointsAndWhatFollowsAreKept) {
  ASSERT_TRUE(cluster.run_to(250));
  DurableLog durable_log(cluster.site.logs, [] {});
  const WholeWorld kept = gather_world(durable_log, {&cluster.game, 1}, Start::first_checkpoint, Parallel::serial());
  EXPECT_EQ(kept.checkpoints_matched, 2U);
  EXPECT_GT(checkpoints_since_upgrade(durable_log).front().tick, 0U);
  EXPECT_EQ(Survey(*kept.world).hash(), Survey(*cluster.replay().world).hash());
}

TEST_F(ClusterOperation, ACopyThatLosesItsJournalMidwayDoesNotComeOutShort) {
  // It loses the journal once the copy has seen how far that goes.
  struct Trimming : FakeLogs {
    LogResult last(std::string_view log) override {
      const LogResult found = FakeLogs::last(log);
      if (log == logs::journal) drop_before(log, last_position + 1);
      return found;
    }
  } kept;
  static_cast<FakeLogs&>(kept) = cluster.site.logs;
  DurableLog durable_log(kept, [] {});
  EXPECT_THROW(gather_world(durable_log, {&cluster.game, 1}, Start::last_checkpoint, Parallel::serial()), LogTruncated);
}

TEST(ClusterLogs, ALaterFormatIsRefused) {
  std::string manifest = ManifestEntry().write();
  manifest[0] = manifest_format_version + 1;
  EXPECT_THROW(ManifestEntry::read(manifest), Refusal);
  EXPECT_THROW(ManifestEntry::read(ManifestEntry().write() + "more"), CorruptData);
}

TEST(ClusterLogs, AccountsAndTheirAuditOutlastTheTrimmingOfTheirLog) {
  FakeLogs logs;
  DurableLog durable_log(logs, [] {});
  AccountState state;
  for (Player player = 1; player <= 3000; ++player) {
    const AccountEntry entry = {.serial = player,
                                .changes = {Account{player, "p" + std::to_string(player), std::string(300, 'h')},
                                            AuditEntry{player, "made an account"}}};
    state.apply(entry, durable_log.append(logs::account_changes, entry.write()));
    if (state.is_due_for_saving()) state.save(durable_log);
  }
  EXPECT_GT(AccountEntry::read(durable_log.first_after(logs::account_changes, 0).bytes).serial, 1000U);
  const AccountRecords records = AccountState::load(durable_log).records();
  ASSERT_EQ(records.accounts.size(), 3000U);
  EXPECT_EQ(records.accounts[41].name, "p42");
  EXPECT_EQ(records.audit_log.size(), 3000U);
}

TEST(ClusterLogs, ALargeMessageArrivesWholeOrNotAtAll) {
  std::string message(2 * most_entry_bytes + 5, 'a');
  message[most_entry_bytes] = 'b';
  std::vector<std::string> chunks;
  each_chunk(message, 7, [&](const std::string& chunk) { chunks.push_back(chunk); });
  ASSERT_EQ(chunks.size(), 3U);
  Reassembler reassembler;
  for (const size_t index : {0, 2, 1, 2, 0, 1}) EXPECT_FALSE(reassembler.add(chunks[index]));
  EXPECT_EQ(reassembler.add(chunks[2]), message);
}

}  // namespace
}  // namespace myriad::cluster
