#include <gtest/gtest.h>

#include <thread>

#include "sim/game/scripted_players.h"
#include "support/frontier_worlds.h"

namespace myriad::testing {
namespace {

// Deals the work out like cards, so that neighbours are on different threads. ThreadSanitizer cannot see into the pool.
class DealingThreads : public Parallel {
 public:
  size_t thread_count() const override { return 3; }
  void for_each(size_t count, const Work& work) override {
    std::vector<std::jthread> threads;
    for (size_t thread = 0; thread < std::min(thread_count(), count); ++thread) {
      threads.emplace_back([&, thread] {
        for (size_t index = thread; index < count; index += thread_count()) work(index, thread);
      });
    }
  }
};

TEST(Threads, ThatStepNeighbouringRegionsGiveTheHashOfOne) {
  DealingThreads threads;
  for (const char* name : {"march", "battle"}) {
    const std::unique_ptr<Simulation> alone = scenario(name, 600);
    const std::unique_ptr<Simulation> shared = scenario(name, 600);
    shared->run_on(threads);
    for (int tick = 0; tick < 80; ++tick) {
      for (Simulation* world : {alone.get(), shared.get()}) world->advance(scripted_inputs(Survey(*world)));
    }
    EXPECT_EQ(Survey(*shared).hash(), Survey(*alone).hash()) << name;
  }
}

}  // namespace
}  // namespace myriad::testing
