#include "sim/tick/spawned_id.h"

#include <gtest/gtest.h>

#include <set>

#include "myriad/detail/ids.h"
#include "schema/sip_hash.h"

namespace myriad {
namespace {

TEST(SipHash, GivesItsAuthorsTestVectors) {
  const std::array<uint64_t, 2> counting = {0x0706050403020100, 0x0f0e0d0c0b0a0908};
  EXPECT_EQ(sip_hash(counting, {}), 0x726fdb47dd0e0e31U);
  EXPECT_EQ(sip_hash(counting, counting), 0x3f2acc7f57c29bdbU);
}

TEST(SpawnedIds, AreDistinctAndNeverAServices) {
  std::set<Id> ids;
  for (const Tick first : {Tick{0}, Tick{65'000}, Tick{1} << 40U}) {
    for (Tick tick = first; tick < first + 1000; ++tick) {
      for (uint32_t ordinal = 0; ordinal < 20; ++ordinal) ids.insert(spawned_id(7, Id{17}, tick, ordinal));
    }
  }
  EXPECT_EQ(ids.size(), 60'000U);
  EXPECT_GE(raw(*ids.begin()), uint64_t{1} << 63U);
}

TEST(SpawnedIds, TellNeitherWhichIsOlderNorWhichAreSiblings) {
  int older_is_lower = 0;
  int siblings_are_nearer = 0;
  for (Tick tick = 1; tick <= 2000; ++tick) {
    const auto id = [](Tick born, uint32_t ordinal) {
      return static_cast<int64_t>(spawned_id(7, Id{17}, born, ordinal));
    };
    older_is_lower += id(tick, 0) < id(tick + 1, 0) ? 1 : 0;
    siblings_are_nearer += std::abs(id(tick, 1) - id(tick, 0)) < std::abs(id(tick + 9000, 0) - id(tick, 0)) ? 1 : 0;
  }
  EXPECT_NEAR(older_is_lower, 1000, 100);
  EXPECT_NEAR(siblings_are_nearer, 1000, 100);
  EXPECT_NE(spawned_id(7, Id{17}, 1, 0), spawned_id(8, Id{17}, 1, 0));
  EXPECT_EQ(spawned_id(0, Id{17}, 1, 3), derive_id(Id{17}, 1, 3));
}

}  // namespace
}  // namespace myriad
