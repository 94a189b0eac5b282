#include <gtest/gtest.h>

#include "probe.h"

namespace myriad::testing {
namespace {

TEST(BufferPool, GivesTheSmallestSizeClassThatIsLargeEnough) {
  for (size_t bytes = sizeof(Head); bytes < size_t{1} << 31U; bytes += 1 + bytes / 97) {
    const uint8_t size_class = BufferPool::size_class_for(bytes);
    ASSERT_GE(BufferPool::bytes_in(size_class), bytes);
    ASSERT_LT(BufferPool::bytes_in(size_class - 1), bytes);
  }
}

TEST(Rows, AgreeWithAListThroughRandomChanges) {
  BufferPool pool;
  Rows rows(sizeof(Head) + 16);
  Rows next(rows.stride());
  std::vector<uint64_t> ids;
  uint64_t last = 0;
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    rows.grow_to(rows.size() + 1 + random.below(round % 50 == 0 ? 300 : 8), pool);
    while (ids.size() < rows.size()) {
      rows[static_cast<uint32_t>(ids.size())] = {.id = Id{last += 2}};
      ids.push_back(last);
    }
    std::vector<uint32_t> leavers;
    for (uint32_t rank = rows.size(); rank-- > 0;) {
      if (!random.chance(1, 5)) continue;
      leavers.insert(leavers.begin(), rank);
      ids.erase(ids.begin() + rank);
    }
    next.assign(rows, pool);
    next.erase(leavers);
    std::swap(rows, next);
    if (random.chance(1, 2)) next.release(pool);
    ASSERT_EQ(rows.size(), ids.size());
    for (uint32_t rank = 0; rank < rows.size(); ++rank) {
      ASSERT_EQ(rows.rank_of(Id{ids[rank]}), rank);
      ASSERT_FALSE(rows.rank_of(Id{ids[rank] + 1}));
    }
  }
}

TEST(Step, LetsGoOfThePreviousTickOnlyWhereNobodyWillReadIt) {
  // Two on each side of a border, which each must see unmoved, and one that is watched.
  const std::vector<Point> points = {tile_centre(31, 31), tile_centre(32, 31), tile_centre(31, 32), tile_centre(32, 32),
                                     tile_centre(100, 100)};
  const std::unique_ptr<Simulation> world = probes_at(points);
  world->watch(region_of(points.back()), beyond_clients);
  int32_t unmoved = 0;
  Probe::rule = [&](Turn& turn) {
    unmoved += turn.count<Probe>(around(tiles(2)), [&](const Head& other) { return !other.moved; });
    turn.move_to(turn.self().at + Point{1, 0});
  };
  world->step({});
  EXPECT_EQ(unmoved, 4 * 3);
  for (const Point at : points) {
    const Table& table = world->regions().find(region_of(at))->tables[0];
    EXPECT_EQ(table.rows[0].at.x, at == points.back() ? at.x : at.x + 1);
    EXPECT_EQ(table.next_rows.size(), at == points.back() ? 1U : 0U);
  }
  world->commit();
  for (const Point at : points) EXPECT_EQ(world->regions().find(region_of(at))->tables[0].rows[0].at.x, at.x + 1);
}

}  // namespace
}  // namespace myriad::testing
