#include "sim/partition/partition.h"

#include <gtest/gtest.h>

#include <array>

#include "sim/partition/memory_transport.h"
#include "support/crates.h"
#include "support/critters.h"

namespace myriad::testing {
namespace {

// The western or the eastern part of a world. What entities hold is all in the east.
struct Half {
  Half(std::unique_ptr<Simulation> whole, PartitionId self, int32_t first_eastern_column, MemoryNetwork& network)
      : world(std::move(whole)),
        transport(network, self),
        partition(*world, self,
                  {{0, 1},
                   [=](const RegionKey& key) { return key.is_hold() || key.x >= first_eastern_column ? 1U : 0U; },
                   [](Player player) { return player % 2; }},
                  transport) {
    world->limit_to(partition.map().scope_of(self));
  }

  std::unique_ptr<Simulation> world;
  MemoryTransport transport;
  Partition partition;
};

struct Halves {
  Halves(const std::function<std::unique_ptr<Simulation>()>& make, int32_t first_eastern_column)
      : west(make(), 0, first_eastern_column, network), east(make(), 1, first_eastern_column, network) {}

  void send_borders(BorderUpdate update) {
    for (Partition* partition : both) partition->send_borders(update);
  }
  // For a tick with no moves between places.
  void step_interiors() {
    for (Partition* partition : both) {
      partition->begin_tick({});
      EXPECT_TRUE(partition->arbitrate());
      partition->step_interior();
    }
  }
  void finish_tick() {
    for (Partition* partition : both) EXPECT_TRUE(partition->step_border());
    for (Partition* partition : both) EXPECT_TRUE(partition->commit());
  }
  Survey survey() const { return Survey({west.world.get(), east.world.get()}); }

  MemoryNetwork network = {{0, 1}};
  Half west;
  Half east;
  std::array<Partition*, 2> both = {&west.partition, &east.partition};
};

std::unique_ptr<Simulation> crowd_of_critters() { return critters(1, 300); }

TEST(Partition, StepsItsInteriorBeforeTheBordersArrive) {
  const std::unique_ptr<Simulation> whole = crowd_of_critters();
  Halves halves(crowd_of_critters, 2);
  uint64_t crossings = 0;
  for (Tick tick = 0; tick < 60; ++tick) {
    halves.send_borders(tick == 0 ? BorderUpdate::always : BorderUpdate::if_changed);
    auto delayed = std::exchange(halves.network.in_flight, {});
    halves.step_interiors();
    const std::span<RegionState* const> interior = halves.west.world->stepped_regions();
    ASSERT_FALSE(interior.empty());
    for (const RegionState* region : interior) ASSERT_LT(region->key.x, 1);
    ASSERT_FALSE(halves.west.partition.step_border());

    halves.network.in_flight.merge(delayed);
    ASSERT_TRUE(halves.west.partition.step_border());
    ASSERT_FALSE(halves.west.partition.commit()) << "the east has not sent its crossings";
    ASSERT_TRUE(halves.east.partition.step_border());
    for (Partition* partition : halves.both) ASSERT_TRUE(partition->commit());
    crossings += halves.west.partition.crossings_sent();

    whole->advance();
    ASSERT_EQ(halves.survey().hash(), Survey(*whole).hash()) << "tick " << tick;
    ASSERT_TRUE(halves.network.in_flight.empty());
  }
  EXPECT_GT(crossings, 0U);
}

TEST(Partition, TheFirstQueriesTheOthersForTheEntitiesThatAMoveNames) {
  Halves halves([] { return crates(2); }, 0);
  halves.send_borders(BorderUpdate::always);
  for (Partition* partition : halves.both) partition->begin_tick({transfer_of({crate_into(1, 0)})});
  int rounds = 0;
  for (; !halves.west.partition.arbitrate(); ++rounds) {
    ASSERT_LT(rounds, 10);
    ASSERT_FALSE(halves.east.partition.arbitrate());
  }
  EXPECT_GT(rounds, 0);
  ASSERT_TRUE(halves.east.partition.arbitrate());
  for (Partition* partition : halves.both) partition->step_interior();
  halves.finish_tick();
  EXPECT_EQ(Survey(*halves.west.world).census().entities, 0U);
  EXPECT_EQ(halves.survey().holder_of(crate(1)), crate(0));
}

TEST(Partition, ReportsAMessageThatDoesNotDecode) {
  Halves halves(crowd_of_critters, 2);
  halves.send_borders(BorderUpdate::always);
  halves.step_interiors();
  for (Partition* partition : halves.both) ASSERT_TRUE(partition->step_border());
  ASSERT_TRUE(halves.east.partition.commit());
  EXPECT_EQ(halves.network.damage, "");
  halves.network.in_flight.at({0, 1, PartitionTopic::crossings, 1}) = "\xff\xff\xff";
  ASSERT_TRUE(halves.west.partition.commit());
  EXPECT_NE(halves.network.damage, "");
}

}  // namespace
}  // namespace myriad::testing
