// What a restart, or another gateway, knows of a client's commands.
#include "store/journal/applied_requests.h"

#include <gtest/gtest.h>

#include "myriad/fixed/random.h"
#include "server/handlers/command_history.h"

namespace myriad {
namespace {

TEST(Marks, EveryCommandThatMayBeUnansweredKeepsItsFateThroughCheckpoints) {
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    RecentRequests requests;
    std::vector<std::pair<uint64_t, bool>> sent;
    for (uint64_t request = 0; sent.size() < 200;) {
      request += 1 + (random.chance(1, 4) ? uint64_t{1} << random.below(50) : 0);
      sent.emplace_back(request, seed == 1 || random.chance(2, 3));
      if (sent.back().second)
        requests.add(std::array{AppliedRequest{1, 5, request, sent.size()}, AppliedRequest{1, 6, sent.size(), 1}});
      if (!random.chance(1, 10)) continue;

      BitWriter out;
      write_requests(out, requests.all());
      out.bits(0xFF, 8);
      const std::string bytes = out.take();
      BitReader in(bytes);
      const std::vector<AppliedRequest> recovered = read_requests(in);
      ASSERT_EQ(in.bits(8), 0xFFU);
      ASSERT_TRUE(in.finish());
      requests = {};
      requests.add(recovered);
      const CommandHistory history(recovered);
      for (size_t index = 0; index < sent.size(); ++index) {
        const auto [asked, was_applied] = sent[index];
        if (was_applied && index + most_requests_per_client < sent.size()) continue;
        ASSERT_EQ(history.recall(1, 5, asked).as<protocol::Accepted>() != nullptr, was_applied) << seed << " " << index;
      }
    }
  }
}

}  // namespace
}  // namespace myriad
