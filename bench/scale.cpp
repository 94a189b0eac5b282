// A million units. The baseline is the same march on one thread; times are by the clock, so the machine must be idle.
#include <chrono>
#include <stdexcept>
#include <thread>

#include "cli/figures.h"
#include "hot_state.h"
#include "machine_use.h"
#include "server/thread_pool.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

double ms_per_tick(Simulation& world, Parallel& threads, int ticks) {
  world.run_on(threads);
  const auto start = std::chrono::steady_clock::now();
  play(world, ticks);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / ticks;
}

// They share nothing and never wait for each other, so this is the most that two threads can give on this machine.
double ms_per_tick_side_by_side(Simulation& first, Simulation& second, int ticks) {
  const auto start = std::chrono::steady_clock::now();
  std::thread other([&] { play(second, ticks); });
  play(first, ticks);
  other.join();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / ticks;
}

// The first tick is not timed: it brings the world back into the cache, which the larger worlds have emptied.
double ms_per_tick_rewarmed(Simulation& world, int ticks) {
  play(world, 1);
  return ms_per_tick(world, Parallel::serial(), ticks);
}

// Weighs the heap as the parts go, so spare capacity counts. The world is of no further use.
Figures take_apart(Simulation& world, double units) {
  const double row_bytes = HotState(world).bytes();
  const std::vector<RegionState*> regions = world.regions().all();
  const double whole = heap_bytes();
  for (RegionState* region : regions) region->tables.clear();
  const double without_tables = heap_bytes();
  if (whole - without_tables < row_bytes) throw std::runtime_error("the rows are not all on the heap that is weighed");
  const auto directory = std::make_unique<Directory>(world.regions().directory());
  asm volatile("" : : "r"(directory.get()) : "memory");
  const double directory_bytes = heap_bytes() - without_tables;
  return {{"row_bytes_a_unit", row_bytes / units},
          {"directory_bytes_a_unit", directory_bytes / units},
          {"own_bytes_a_unit", (whole - without_tables + directory_bytes) / units}};
}

}  // namespace

Report scale(const Options& options) {
  const int64_t units = options.brief ? 10'000 : 1'000'000;
  const int warm_up = options.brief ? 30 : 300;
  constexpr int ticks = 5;
  const std::unique_ptr<Parallel> one = start_threads(1);
  const std::unique_ptr<Parallel> two = start_threads(2);
  const auto warmed = [&](const std::string& scenario, int64_t count) {
    std::unique_ptr<Simulation> world = workload(scenario, count);
    ms_per_tick(*world, *two, warm_up);
    return world;
  };
  const std::unique_ptr<Simulation> march = warmed("march", units);
  const double megabytes = cli::peak_megabytes();
  const std::unique_ptr<Simulation> settled = warmed("settled", units);
  const std::unique_ptr<Simulation> tenth = warmed("march", units / 10);
  const std::unique_ptr<Simulation> hundredth = warmed("march", units / 100);
  const std::array halves = {workload("march", units / 2), workload("march", units / 2)};
  ms_per_tick_side_by_side(*halves[0], *halves[1], warm_up);

  std::vector<double> march_on_one;
  std::vector<double> march_on_two;
  std::vector<double> halves_at_once;
  std::vector<double> settled_on_one;
  std::vector<double> tenth_on_one;
  std::vector<double> hundredth_on_one;
  std::vector<double> copying;
  for (int trial = 0; trial < (options.brief ? 2 : 7); ++trial) {
    march_on_one.push_back(ms_per_tick(*march, *one, ticks));
    // As far as the march has gone, so that both are timed over the same ticks.
    ms_per_tick_side_by_side(*halves[0], *halves[1], ticks);
    march_on_two.push_back(ms_per_tick(*march, *two, ticks));
    halves_at_once.push_back(ms_per_tick_side_by_side(*halves[0], *halves[1], ticks));
    settled_on_one.push_back(ms_per_tick(*settled, *one, 4 * ticks));
    tenth_on_one.push_back(ms_per_tick_rewarmed(*tenth, 2 * ticks - 1));
    hundredth_on_one.push_back(ms_per_tick_rewarmed(*hundredth, 2 * ticks - 1));
    HotState rows(*march);
    copying.push_back(1e3 * cpu_seconds_of([&] { rows.copy(); }));
  }
  const Census census = Survey(*march).census();
  const auto entities = static_cast<double>(census.entities);
  const double on_one = median(march_on_one);
  const double on_two = median(march_on_two);
  Figures figures = {{"units", entities},
                     {"share_moving", static_cast<double>(census.moving) / entities},
                     {"march_peak_mb", megabytes},
                     {"process_bytes_a_unit", megabytes * 1e6 / entities},
                     {"settled_ms_one_thread", median(settled_on_one)},
                     {"march_over_settled", on_one / median(settled_on_one)},
                     {"halves_ms", median(halves_at_once)},
                     {"share_of_halves_speed_up", median(halves_at_once) / on_two},
                     {"copy_ms", median(copying)},
                     {"tick_over_copy", on_one / median(copying)}};
  std::ranges::copy(take_apart(*march, entities), std::back_inserter(figures));
  const auto sized = [](const std::string& name, int64_t count, double ms) {
    return Case{name, {{"units", static_cast<double>(count)}, {"ms_one_thread", ms}}};
  };
  return {.peer_name = "one thread",
          .unit = "ms/tick",
          .ours = on_two,
          .peer = on_one,
          .ratio = on_one / on_two,
          .figures = figures,
          .cases = {sized("a hundredth", units / 100, median(hundredth_on_one)),
                    sized("a tenth", units / 10, median(tenth_on_one)), sized("the whole", units, on_one)}};
}

}  // namespace myriad::bench
