#include "store/faulty_disk.h"
#include "store/kept_world.h"

namespace myriad {
namespace {

using Unsynced = FaultyDisk::Unsynced;

class DiskFaults : public KeptWorld {
 protected:
  static constexpr Tick last_tick = 26;

  DiskFaults() { options.rewind_ticks = 4; }
  ~DiskFaults() override { store.reset(); }

  void new_disk() {
    store.reset();
    disk.emplace();
    acknowledged = 0;
  }

  // Creation, checkpoints, pruning, a clean stop, a kill and the recovery from it. False if the disk stopped it.
  bool live_a_life() {
    bool finished = false;
    refusal_from([&] {
      open();
      if (!play_to(8)) return;
      store->close();
      open();
      if (!play_to(16)) return;
      open();
      finished = play_to(last_tick);
    });
    store.reset();
    return finished;
  }

  uint64_t operations_in_a_life() {
    new_disk();
    EXPECT_TRUE(live_a_life());
    RecordProperty("operations", static_cast<int>(disk->operations()));
    return disk->operations();
  }

  // Empty if every promise was kept.
  std::string fault_on_reopening() {
    const Tick promised = acknowledged;
    if (std::string refusal = refusal_from([&] { open(); }); !store) return refusal;
    const Simulation& world = store->world();
    if (world.tick() < promised)
      return fmt::format("tick {} was acknowledged, but only {} kept", promised, world.tick());
    if (hash_of_world(world) != uninterrupted_hash(world.tick())) return "another hash";
    if (world.tick() != 0 && store->recovered_requests().at(0).request != world.tick()) return "another mark";
    if (!play_to(world.tick() + 2)) return "cannot go on";
    store->close();
    const Tick stopped = world.tick();
    return hash_of_world(open()) == uninterrupted_hash(stopped) ? "" : "another hash after going on";
  }

  FaultyDisk::Image disk_stopped_at(uint64_t operation, bool ignoring_syncs = false) {
    new_disk();
    disk->ignores_syncs = ignoring_syncs;
    disk->fail(operation);
    live_a_life();
    return disk->image();
  }

  std::string fault_after_power_cut(const FaultyDisk::Image& image, Unsynced unsynced, uint64_t seed) {
    const Tick promised = acknowledged;
    store.reset();
    disk->go_back_to(image);
    disk->cut_power(unsynced, seed << 20U);
    std::string fault = fault_on_reopening();
    acknowledged = promised;
    return fault;
  }

  std::optional<FaultyDisk> disk;
};

TEST_F(DiskFaults, AcknowledgedTicksSurviveAPowerCutAtEveryOperation) {
  const uint64_t operations = operations_in_a_life();
  ASSERT_GT(operations, 300U);
  for (uint64_t operation = 0; operation <= operations; ++operation) {
    const FaultyDisk::Image image = disk_stopped_at(operation);
    for (const Unsynced unsynced : {Unsynced::lost, Unsynced::kept, Unsynced::mixed}) {
      ASSERT_EQ(fault_after_power_cut(image, unsynced, operation), "")
          << "at operation " << operation << ", way " << static_cast<int>(unsynced);
    }
  }
}

TEST_F(DiskFaults, TheSameChecksCatchADiskThatDoesNotSync) {
  const uint64_t operations = operations_in_a_life();
  const FaultyDisk::Image image = disk_stopped_at(operations / 2, true);
  EXPECT_SAYS(fault_after_power_cut(image, Unsynced::lost, 0), "was acknowledged, but only 0 kept");
  EXPECT_NE(fault_after_power_cut(image, Unsynced::mixed, operations / 2), "");
}

TEST_F(DiskFaults, AFailureOfAnyOneOperationLosesNothing) {
  const uint64_t operations = operations_in_a_life();
  uint64_t unnoticed = 0;
  for (uint64_t operation = 0; operation < operations; ++operation) {
    new_disk();
    disk->fail(operation, 1);
    // While it runs, the store tries again by itself. A start or a stop refuses instead.
    unnoticed += live_a_life() ? 1 : 0;
    disk->cut_power(Unsynced::mixed, operation << 20U);
    ASSERT_EQ(fault_on_reopening(), "") << "at operation " << operation;
  }
  EXPECT_GT(unnoticed, operations / 3);
}

TEST_F(DiskFaults, AFullDiskInMidCheckpointPausesTheWorldUntilThereIsRoom) {
  options.slice_bytes = 1;
  new_disk();
  open();
  while (!store->writer().checkpoint_pending()) play_to(store->world().tick() + 1);
  play_to(store->world().tick() + 2);
  ASSERT_TRUE(store->writer().checkpoint_pending());
  const Tick paused_at = store->world().tick();

  disk->full = true;
  EXPECT_FALSE(store->writer().work());
  std::vector<Input> inputs = couriers::inputs_for(paused_at + 1);
  append(inputs);
  for (int attempt = 0; attempt < 3; ++attempt) EXPECT_FALSE(store->writer().work());
  EXPECT_EQ(store->durable_through(), paused_at);
  EXPECT_SAYS(store->writer().trouble(), "world.db: the disk is full");
  EXPECT_SAYS(log.str(), fmt::format("paused at tick {}", paused_at));
  EXPECT_EQ(store->writer().checkpointed_at(), 0U);

  disk->full = false;
  store->writer().drain();
  EXPECT_EQ(store->writer().trouble(), "");
  EXPECT_EQ(store->durable_through(), paused_at + 1);
  EXPECT_GT(store->writer().checkpointed_at(), 0U);
  EXPECT_SAYS(log.str(), "saving works again");
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(paused_at + 1));
}

TEST_F(DiskFaults, AStopOnAFullDiskSaysSoAndTheLastGoodCheckpointLoads) {
  new_disk();
  open();
  play_to(13);
  disk->full = true;
  EXPECT_SAYS(refusal_from([&] { store->close(); }), "the disk is full");
  store.reset();
  disk->full = false;
  EXPECT_EQ(fault_on_reopening(), "");
}

}  // namespace
}  // namespace myriad
