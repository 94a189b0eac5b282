#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <vector>

#include "myriad/fixed/random.h"
#include "sim/query/scan.h"

namespace myriad {
namespace {

TEST(Scan, EveryInstructionSetThatThisMachineHasGivesTheScalarAnswer) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().DeInit();
    Random random(1);
    for (int round = 0; round < 500; ++round) {
      const std::vector<uint32_t> starts = {random.below(5), 5 + random.below(20), 30, 30 + random.below(30)};
      std::vector<int32_t> xs;
      std::vector<int32_t> ys;
      std::vector<int32_t> tags;
      while (xs.size() < 60 + scan_padding) {
        xs.push_back(random.between(0, 4000));
        ys.push_back(random.between(0, 4000));
        tags.push_back(random.between(0, 3));
      }
      const Scan scan = {xs.data(), ys.data(), tags.data(),  starts.data(),           1,
                         2,         2,         {2000, 1500}, random.between(0, 3000), random.between(-1, 3)};
      std::vector<uint32_t> expected;
      for (uint32_t i = starts[0]; i < starts[3]; ++i) {
        const bool in_a_cell = i < starts[1] || i >= starts[2];
        if (in_a_cell && within({xs[i], ys[i]}, scan.centre, scan.radius) && tags[i] != scan.excluded_tag)
          expected.push_back(i);
      }
      std::vector<uint32_t> matches(xs.size());
      matches.resize(scan_circle(scan, matches.data()));
      ASSERT_EQ(matches, expected) << hwy::TargetName(target);
    }
  }
}

}  // namespace
}  // namespace myriad
