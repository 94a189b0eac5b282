#include <gtest/gtest.h>

#include "fixed/samples.h"
#include "myriad/fixed/wide.h"

namespace myriad {
namespace {

template <class Scalar>
void expect_exact_arithmetic() {
  using Raw = decltype(Scalar::raw);
  constexpr Exact one = Scalar::raw_one;
  Random random(1);
  for (int trial = 0; trial < 200'000; ++trial) {
    const Scalar a{any_size<Raw>(random)};
    const Scalar b{any_size<Raw>(random)};
    ASSERT_EQ((a + b).raw, saturated<Raw>(Exact{a.raw} + b.raw));
    ASSERT_EQ((a - b).raw, saturated<Raw>(Exact{a.raw} - b.raw));
    ASSERT_EQ((-a).raw, saturated<Raw>(-Exact{a.raw}));
    ASSERT_EQ((a * b).raw, saturated<Raw>(nearest_quotient(Exact{a.raw} * b.raw, one))) << a.raw << " * " << b.raw;
    ASSERT_TRUE(b.raw == 0 || (a / b).raw == saturated<Raw>(nearest_quotient(a.raw * one, b.raw)))
        << a.raw << " / " << b.raw;
    ASSERT_TRUE(is_nearest_root(sqrt(a).raw, std::max<Exact>(a.raw, 0) * one)) << a.raw;
  }
}

template <class Scalar>
void expect_defined_division_at_the_rim() {
  using Raw = decltype(Scalar::raw);
  for (const Raw divisor : {1, -1, 2, -2, 3, -3}) {
    const auto divided = [&](Raw numerator) { return Scalar{numerator} / Scalar{divisor}; };
    const Raw at_lowest = Scalar::lowest().raw / Scalar::raw_one * divisor;
    const Raw inward = divisor > 0 ? 1 : -1;
    EXPECT_EQ(divided(at_lowest), Scalar::lowest());
    EXPECT_EQ(divided(at_lowest - inward), Scalar::lowest());
    EXPECT_GT(divided(at_lowest + inward), Scalar::lowest());
    EXPECT_EQ(divided(-at_lowest), Scalar::highest());
    EXPECT_EQ(divided(-at_lowest - inward), -divided(at_lowest + inward));
  }
  EXPECT_EQ(Scalar::lowest() / Scalar::from_int(-1), Scalar::highest());
  EXPECT_EQ(Scalar::lowest() / Scalar{}, Scalar::lowest());
  EXPECT_EQ(Scalar{-1} / Scalar{}, Scalar::lowest());
  EXPECT_EQ(Scalar{1} / Scalar{}, Scalar::highest());
  EXPECT_EQ(Scalar{} / Scalar{}, Scalar{});
}

TEST(Fixed, ArithmeticIsTheExactResultRoundedAndSaturated) { expect_exact_arithmetic<Fixed>(); }
TEST(Wide, ArithmeticIsTheExactResultRoundedAndSaturated) { expect_exact_arithmetic<Wide>(); }
TEST(Fixed, DivisionAtTheRimIsExactOrSaturates) { expect_defined_division_at_the_rim<Fixed>(); }
TEST(Wide, DivisionAtTheRimIsExactOrSaturates) { expect_defined_division_at_the_rim<Wide>(); }

TEST(Fixed, ConversionsRoundAndSaturate) {
  EXPECT_EQ(Fixed::ratio(-5, 2).round(), -3);
  EXPECT_EQ(Fixed::ratio(5, 2).round(), 3);
  EXPECT_EQ(Fixed::ratio(-1, 4).floor(), -1);
  EXPECT_EQ(Fixed::from_int(40000), Fixed::highest());
  EXPECT_EQ(abs(Fixed::lowest()), Fixed::highest());
  EXPECT_EQ(Wide::from_fixed(Fixed::ratio(-1, 4)).floor(), -1);
  Random random(2);
  for (int trial = 0; trial < 20'000; ++trial) {
    const Wide value{any_size<int64_t>(random)};
    ASSERT_EQ(value.to_fixed().raw, saturated<int32_t>(nearest_quotient(value.raw, Fixed::raw_one)));
  }
}

bool has_exact_root(uint64_t value) {
  const Exact root = floor_sqrt(value);
  return root * root <= value && (root + 1) * (root + 1) > value;
}

TEST(Sqrt, IsExactAroundSquaresAndAtEveryTableBoundary) {
  Random random(3);
  for (int trial = 0; trial < 500'000; ++trial) {
    const uint64_t root = any_size<uint32_t>(random);
    for (const uint64_t value : {root * root - 1, root * root, root * root + 2 * root, any_size<uint64_t>(random)}) {
      ASSERT_TRUE(has_exact_root(value)) << value;
    }
  }
  for (uint64_t entry = 0; entry <= 1024; ++entry) {
    for (int shift = 0; shift <= 54; ++shift) {
      ASSERT_TRUE(has_exact_root(entry << shift) && has_exact_root((entry << shift) - 1)) << entry << " << " << shift;
    }
  }
}

}  // namespace
}  // namespace myriad
