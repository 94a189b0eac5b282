#include "myriad/fixed/random.h"

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <set>

namespace myriad {
namespace {

// With 255 degrees of freedom, chi-squared leaves this range about once in a million tries.
template <class Draw>
void expect_even_bytes(Draw draw) {
  constexpr int expected = 400;
  std::array<int, 256> counts{};
  for (int index = 0; index < 256 * expected; ++index) ++counts.at(draw(index));
  double chi_squared = 0;
  for (const int count : counts) chi_squared += static_cast<double>((count - expected) * (count - expected)) / expected;
  EXPECT_GT(chi_squared, 160);
  EXPECT_LT(chi_squared, 380);
}

TEST(Random, DrawsAreEvenAlongAStreamAndAcrossNeighbouringKeys) {
  Random stream(1);
  expect_even_bytes([&](int) { return stream.below(256); });
  expect_even_bytes([&](int) { return stream.next() & 255U; });
  expect_even_bytes([](int tick) { return Random(1, tick, 7, 0).below(256); });
  expect_even_bytes(
      [](int entity) { return 16 * Random(1, 5, 2 * entity).below(16) + Random(1, 5, 2 * entity + 1).below(16); });
  expect_even_bytes([&](int) {
    const uint32_t first = stream.below(16);
    return 16 * first + stream.below(16);
  });
}

TEST(Random, RangesIncludeBothEndsAndNothingElse) {
  Random random(2);
  std::set<int32_t> seen;
  for (int trial = 0; trial < 200; ++trial) {
    seen.insert(random.between(-2, 1));
    EXPECT_EQ(random.below(0), 0);
    EXPECT_FALSE(random.chance(0, 5));
    EXPECT_TRUE(random.chance(5, 5));
  }
  EXPECT_EQ(seen, (std::set{-2, -1, 0, 1}));
}

TEST(Hash, EachInputBitFlipsHalfTheOutput) {
  for (uint32_t bit = 0; bit < 64; ++bit) {
    int flipped = 0;
    for (uint64_t value = 0; value < 1000; ++value)
      flipped += std::popcount(hash_of(9, value) ^ hash_of(9, value ^ (uint64_t{1} << bit)));
    EXPECT_NEAR(flipped / 1000.0, 32, 1) << bit;
  }
}

TEST(Hash, DependsOnOrderAndCountButNotOnWidth) {
  EXPECT_NE(hash_of(1, 2), hash_of(2, 1));
  EXPECT_NE(hash_of(0), hash_of(0, 0));
  EXPECT_EQ(hash_of(int16_t{-5}), hash_of(int64_t{-5}));
}

TEST(Hash, ValuesThatSavedWorldsDependOnNeverChange) {
  EXPECT_EQ(hash_of(1, -2, 3), 7713881095415558592U);
  EXPECT_EQ(hash_text("caf\xc3\xa9"), 1058978712937234459U);
  Random random(1, 2, 3, 4);
  EXPECT_EQ(random.next(), 13694208338207314357U);
  EXPECT_EQ(random.below(1'000'000), 529521U);
}

}  // namespace
}  // namespace myriad
