// `march` on worker processes over a real nats-server. Speed is by the clock, so the machine must be idle.
#include <fmt/core.h>

#include <cmath>

#include "base/logging.h"
#include "base/process.h"
#include "cluster/process/local_run.h"
#include "cluster/transport/world_parts.h"
#include "server/thread_pool.h"
#include "sim/save/save.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

using cluster::TickReport;

constexpr double fair_imbalance = 1.3;

std::string warm_march(int64_t units, int ticks) {
  const std::unique_ptr<Parallel> threads = start_threads(0);
  const std::unique_ptr<Simulation> world = workload("march", units);
  world->run_on(*threads);
  play(*world, ticks);
  return save_world(Survey(*world));
}

struct TimedReport {
  double seconds = 0;
  TickReport report;
};

// One for each tick but the last, which also begins a checkpoint.
std::vector<TimedReport> run_on_workers(const std::string& save, size_t workers, Tick ticks,
                                        cluster::CoordinatorOptions options = {.paced = false}) {
  const Game* const game = &frontier::game();
  std::unique_ptr<Simulation> world = cluster::world_from(*game, save);
  std::vector<TimedReport> reports;
  options.first_workers = workers;
  options.last_tick = world->tick() + ticks + 1;
  options.checkpoint_ticks = UINT64_MAX;
  options.create = [&] { return std::move(world); };
  options.on_tick = [&](const TickReport& report) {
    if (!report.totals) reports.push_back({std::chrono::duration<double>(SteadyClock().now()).count(), report});
  };
  cluster::run_locally({.program = this_program().parent_path() / "myriad", .options = options}, {&game, 1});
  return reports;
}

// Over the second half, by when the areas have settled and the planners' meshes are built.
struct Steady {
  explicit Steady(const std::vector<TimedReport>& all) {
    const auto half = std::span(all).subspan(all.size() / 2);
    ticks = static_cast<double>(half.size() - 1);
    ms = 1000 * (half.back().seconds - half.front().seconds) / ticks;
    for (const TimedReport& timed : half.subspan(1)) add_to(traffic, timed.report.traffic);
  }
  double per_tick(uint64_t total) const { return static_cast<double>(total) / ticks; }
  double border_bytes() const { return per_tick(traffic.border_bytes + traffic.crossing_bytes); }

  double ticks = 0;
  double ms = 0;
  cluster::Traffic traffic;
};

double imbalance_over(std::span<const TimedReport> ticks) {
  std::map<cluster::Member, double> loads;
  double total = 0;
  double busiest = 0;
  for (const TimedReport& timed : ticks) {
    for (const auto& [worker, load] : timed.report.loads) {
      total += static_cast<double>(load.count());
      busiest = std::max(busiest, loads[worker] += static_cast<double>(load.count()));
    }
  }
  return busiest * static_cast<double>(loads.size()) / total;
}

// In real time, on four workers. Every unit outside the north-west quarter is taken away at once.
Case corner_case(const std::string& save, Tick ticks_before, Tick ticks_after) {
  constexpr size_t window = 10;
  const std::unique_ptr<Simulation> world = cluster::world_from(frontier::game(), save);
  const Bounds corner = {{}, {tiles(world->terrain().width() / 2), tiles(world->terrain().height() / 2)}};
  std::vector<Input> removals;
  for (const RegionState* region : world->regions().all()) {
    if (corner.contains(region->key.centre())) continue;
    Input& removal = removals.emplace_back(Input{{.body = Value::of(Removal{})}});
    Survey::each_in(*region, [&](Found found) { removal.to.push_back(found.head->id); });
  }
  const auto amend = [&, at = world->tick() + ticks_before](Tick tick, auto& inputs) {
    if (tick == at) inputs[0] = removals;
  };
  const std::vector<TimedReport> all = run_on_workers(save, 4, ticks_before + ticks_after, {.amend = amend});
  const auto after = std::span(all).subspan(ticks_before);
  double worst = 0;
  double last = 0;
  double seconds_uneven = 0;
  for (size_t first = 0; first + window <= after.size(); first += window) {
    last = imbalance_over(after.subspan(first, window));
    worst = std::max(worst, last);
    if (last >= fair_imbalance) seconds_uneven = after[first + window - 1].seconds - after.front().seconds;
  }
  return {"all load moves to one corner",
          {{"worst_over_mean", worst},
           {"seconds_until_under_1.3_for_good", seconds_uneven},
           {"seconds_watched", after.back().seconds - after.front().seconds},
           {"last_over_mean", last}}};
}

}  // namespace

Report cluster_of_workers(const Options& options) {
  start_logging({.level = LogLevel::warning});
  const int64_t units = options.brief ? 4'000 : 100'000;
  const int warm_up = options.brief ? 30 : 300;
  const Tick ticks = options.brief ? 20 : 200;
  const std::string march = warm_march(units, warm_up);

  std::vector<double> on_one;
  std::vector<double> on_two;
  for (int trial = 0; trial < (options.brief ? 1 : 9); ++trial) {
    on_one.push_back(Steady(run_on_workers(march, 1, ticks)).ms);
    on_two.push_back(Steady(run_on_workers(march, 2, ticks)).ms);
  }
  Report report = {.peer_name = "one worker",
                   .unit = "ms/tick",
                   .ours = median(on_two),
                   .peer = median(on_one),
                   .ratio = median(on_one) / median(on_two),
                   .figures = {{"units", static_cast<double>(units)}}};

  std::vector<double> border_bytes;
  for (const int64_t size : {units / 4, units, units * 4}) {
    const Steady steady(run_on_workers(size == units ? march : warm_march(size, warm_up), 2, ticks));
    border_bytes.push_back(steady.border_bytes());
    report.cases.push_back({fmt::format("{} units on two workers", size),
                            {{"ms_per_tick", steady.ms},
                             {"border_bytes_per_tick", steady.border_bytes()},
                             {"letter_bytes_per_tick", steady.per_tick(steady.traffic.far_message_bytes)},
                             {"loan_bytes_per_tick", steady.per_tick(steady.traffic.loan_bytes)}}});
  }
  // A half if it grows with the border, and one if with the area.
  report.figures.emplace_back("border_bytes_exponent",
                              std::log((border_bytes.back() + 1) / (border_bytes.front() + 1)) / std::log(16.0));

  const std::string almost_empty = warm_march(10, 0);
  for (const size_t workers : options.brief ? std::vector<size_t>{2} : std::vector<size_t>{2, 4, 8}) {
    report.cases.push_back({fmt::format("10 units on {} workers", workers),
                            {{"ms_per_tick", Steady(run_on_workers(almost_empty, workers, 2 * ticks)).ms}}});
  }
  report.cases.push_back(options.brief ? corner_case(march, 2, 10) : corner_case(march, 60, 400));
  return report;
}

}  // namespace myriad::bench
