#include "base/files.h"
#include "store/kept_world.h"

namespace myriad {
namespace {

using Store = KeptWorld;

std::string bytes_of(const std::filesystem::path& file) { return read_file(file, size_t{1} << 26U); }

TEST_F(Store, ACleanStopEndsWithACheckpointAndTheFutureIsTheSame) {
  open();
  play_to(23);
  // Journaled, but not yet run.
  std::vector<Input> inputs = couriers::inputs_for(24);
  append(inputs);
  store->close();
  EXPECT_EQ(ask("SELECT max(tick) FROM checkpoints"), 24);
  const Simulation& world = open();
  EXPECT_TRUE(store->resumed());
  for (Tick tick = 24; tick < 60; ++tick) {
    play_to(tick);
    ASSERT_EQ(hash_of_world(world), uninterrupted_hash(tick));
  }
}

TEST_F(Store, WhatCrossesABorderExistsOnceAfterAKillAtAnyTick) {
  for (Tick last = 1; last <= 30; ++last) {
    store.reset();
    std::filesystem::remove_all(data);
    open();
    play_to(last);
    const Simulation& world = open();
    ASSERT_EQ(world.tick(), last);
    EXPECT_EQ(Survey(world).census().entities, couriers::walkers + 4);
    EXPECT_EQ(couriers::coins_in(world),
              int64_t{couriers::walkers} * couriers::coins_each + static_cast<int64_t>(last));
    EXPECT_EQ(hash_of_world(world), uninterrupted_hash(last));
  }
  for (size_t number = 0; number < couriers::walkers; ++number) {
    EXPECT_EQ(region_of(Survey(store->world()).find(couriers::courier_id(number)).head->at).x, 1);
  }
}

class DeferringStore : public KeptWorld {
 protected:
  DeferringStore() { options.checkpoint_ticks = 1000; }

  // Returns how many were deferred.
  int play_unobserved_to(Tick last) {
    int deferred = 0;
    for (Simulation& world = store->world(); world.tick() < last;) {
      std::vector<Input> inputs = couriers::inputs_for(world.tick() + 1);
      for (Input& input : inputs) input.due = world.tick() + 1;
      const bool is_deferred = store->defer(world.tick() + 1, inputs);
      if (!is_deferred) append(inputs);
      deferred += is_deferred ? 1 : 0;
      world.advance(std::move(inputs));
      store->applied(world);
      store->writer().drain();
    }
    return deferred;
  }
};

TEST_F(DeferringStore, WritesEveryFiveSecondsAndAKillLosesOnlyWhatCameAfter) {
  open();
  EXPECT_EQ(play_unobserved_to(120), 118);
  const Simulation& world = open();
  EXPECT_EQ(world.tick(), 102U);
  EXPECT_EQ(hash_of_world(world), uninterrupted_hash(102));
  EXPECT_EQ(play_unobserved_to(202), 0) << "a crash that comes again must be in the journal";
  EXPECT_EQ(play_unobserved_to(210), 8);
}

TEST_F(DeferringStore, SavesDeferredTicksWithTheNextThatIsAppendedOrAStopOrACheckpoint) {
  open();
  play_unobserved_to(20);
  std::vector<Input> inputs = couriers::inputs_for(21);
  append(inputs);
  store->writer().drain();
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(21));
  ASSERT_GT(play_unobserved_to(140), 0);
  store->close();
  options.checkpoint_ticks = 110;
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(140));
  play_unobserved_to(255);
  const Tick checkpointed = store->writer().checkpointed_at();
  ASSERT_GE(checkpointed, 250U);
  EXPECT_EQ(ask("SELECT max(tick) FROM journal"), static_cast<int64_t>(checkpointed));
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(checkpointed));
}

TEST_F(Store, ItsOwnThreadKeepsUpWithTheWorld) {
  options.own_thread = true;
  open();
  play_to(40);
  wait_until([&] { return store->writer().checkpointed_at() > 0; });
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(40));
}

TEST_F(Store, ACheckpointWritesOnlyWhatChanged) {
  milestones = 200;
  options.slice_bytes = size_t{1} << 20U;
  open();
  play_to(10);
  const int64_t before = ask("SELECT max(id) FROM pieces");
  play_to(17);
  EXPECT_GE(ask("SELECT count(*) FROM checkpoints"), 4);
  EXPECT_LT(ask("SELECT max(id) FROM pieces") - before, 50);
  EXPECT_GT(before, 200);
}

TEST_F(Store, ACaptureSpreadOverTicksIsStillOfOneTick) {
  milestones = 30;
  options.capture_bytes_per_tick = 1;
  const std::unique_ptr<Simulation> twin = couriers::make_world(milestones);
  open();
  // The milestones chime again, and so change after they have been copied.
  play_to(80);
  store->writer().drain();
  EXPECT_GT(ask("SELECT min(tick) FROM checkpoints WHERE tick > 0"), 17);
  while (twin->tick() < 80) twin->advance(couriers::inputs_for(twin->tick() + 1));
  EXPECT_EQ(hash_of_world(open()), hash_of_world(*twin));
}

TEST_F(Store, PruningBoundsTheFileAndKeepsTheWindow) {
  options.rewind_ticks = 20;
  options.slice_bytes = size_t{1} << 20U;
  open();
  play_to(300);
  store->writer().drain();
  const int64_t oldest = ask("SELECT min(tick) FROM checkpoints");
  EXPECT_LE(oldest, 280);
  EXPECT_GT(oldest, 260);
  EXPECT_EQ(ask("SELECT min(tick) FROM journal"), oldest + 1);
  EXPECT_LT(ask("SELECT count(*) FROM pieces"), ask("SELECT max(id) FROM pieces") / 4);
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(300));
}

TEST_F(Store, KeepsTheLatestMarkOfEachPlayersLatestClients) {
  open();
  for (Tick tick = 1; tick <= 20; ++tick) {
    const std::array requests = {AppliedRequest{1, tick, 5, tick}, AppliedRequest{2, UINT64_MAX, tick, tick}};
    store->append(tick, {}, requests);
    store->writer().drain();
    store->world().advance();
    if (tick == 17) store->applied(store->world());
  }
  open();
  const std::vector<AppliedRequest> requests = store->recovered_requests();
  ASSERT_EQ(requests.size(), RecentRequests::clients_per_player + 1);
  EXPECT_EQ(requests.front().client, 21 - RecentRequests::clients_per_player);
  EXPECT_EQ(requests.back().client, UINT64_MAX);
  EXPECT_EQ(requests.back().request, 20U);
}

TEST_F(Store, ASecondServerIsRefusedAndTheFirstGoesOn) {
  open();
  EXPECT_SAYS(refusal_from([&] { SqliteStore(data, courier_games, {}); }), "another server is using");
  EXPECT_TRUE(play_to(3));
}

TEST_F(Store, ADamagedOrNewerFileIsRefusedAndLeftAsItWas) {
  options.checkpoint_ticks = 1000;
  open();
  play_to(6);
  store.reset();
  const std::filesystem::path file = data / world_file_name;
  const std::string sound = bytes_of(file);
  const auto expect_refusal = [&](const char* words) {
    const std::string before = bytes_of(file);
    const std::string refusal = refusal_from([&] { open(); });
    EXPECT_SAYS(refusal, words);
    EXPECT_SAYS(refusal, "world.db");
    EXPECT_TRUE(bytes_of(file) == before) << words;
    write_file(file, sound);
  };
  for (const auto& [sql, words] : std::initializer_list<std::pair<const char*, const char*>>{
           {"PRAGMA user_version = 99", "written in format 99"},
           {"PRAGMA application_id = 5", "does not hold a world"},
           {"UPDATE rules SET version = 2", "written by version 2 of couriers"},
           {"UPDATE rules SET game = 'chess'", "a world of \"chess\""},
           {"DELETE FROM rules", "rules are missing"},
           {"DELETE FROM checkpoints", "a journal but no checkpoint"},
           {"UPDATE checkpoints SET tick = 2", "does not match its manifest"},
           {"DELETE FROM pieces WHERE id = 2", "does not match its manifest"},
           {"UPDATE pieces SET bytes = substr(bytes, 1, length(bytes) - 1) WHERE id = 2", "fails its checksum"},
           {"DELETE FROM journal WHERE tick = 3", "tick 3 is missing"},
           {"UPDATE journal SET bytes = (SELECT bytes FROM journal WHERE tick = 2) WHERE tick = 3",
            "another tick's"}}) {
    tamper(sql);
    expect_refusal(words);
  }
  write_file(file, sound.substr(0, sound.size() / 2));
  expect_refusal("damaged");
  write_file(file, std::string(5000, 'x'));
  expect_refusal("damaged");
}

}  // namespace
}  // namespace myriad
