// A million units. The baseline is the same march on one thread; times are by the clock, so the machine must be idle.
#include <chrono>

#include "cli/figures.h"
#include "server/thread_pool.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

double ms_per_tick(World& world, Parallel& threads, int ticks) {
  world.run_on(threads);
  const auto start = std::chrono::steady_clock::now();
  play(world, ticks);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / ticks;
}

}  // namespace

Report scale(const Options& options) {
  const int64_t units = options.brief ? 20'000 : 1'000'000;
  const int warm_up = options.brief ? 30 : 300;
  constexpr int ticks = 5;
  const std::unique_ptr<Parallel> one = start_threads(1);
  const std::unique_ptr<Parallel> two = start_threads(2);
  const std::unique_ptr<World> march = workload("march", units);
  ms_per_tick(*march, *two, warm_up);
  const double megabytes = cli::peak_megabytes();
  const std::unique_ptr<World> settled = workload("settled", units);
  ms_per_tick(*settled, *two, warm_up);

  std::vector<double> march_on_one;
  std::vector<double> march_on_two;
  std::vector<double> settled_on_one;
  for (int trial = 0; trial < (options.brief ? 3 : 7); ++trial) {
    march_on_one.push_back(ms_per_tick(*march, *one, ticks));
    march_on_two.push_back(ms_per_tick(*march, *two, ticks));
    settled_on_one.push_back(ms_per_tick(*settled, *one, 4 * ticks));
  }
  const Census census = Survey(*march).census();
  return {.peer_name = "one thread",
          .unit = "ms/tick",
          .ours = median(march_on_two),
          .peer = median(march_on_one),
          .ratio = median(march_on_one) / median(march_on_two),
          .figures = {{"units", static_cast<double>(census.entities)},
                      {"share_moving", static_cast<double>(census.moving) / static_cast<double>(census.entities)},
                      {"march_peak_mb", megabytes},
                      {"settled_ms_one_thread", median(settled_on_one)},
                      {"march_over_settled", median(march_on_one) / median(settled_on_one)}}};
}

}  // namespace myriad::bench
