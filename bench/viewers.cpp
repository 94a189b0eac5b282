// What a viewer of a battle costs the server, with no sockets: a tick with viewers, less one of a twin world with none.
// The viewers are shared evenly among the ten players, and join one after another in the first five seconds.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "played_world.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

constexpr Tick ticks_to_join = 50;

class ViewedBattle {
 public:
  ViewedBattle(int64_t units, ViewerId viewers, ReplicationMode mode)
      : world_(workload("battle", units, "21")), worker_(*world_, {.mode = mode}), viewers_(viewers) {}

  double seconds_for_a_tick() {
    for (; joined_ < std::min(viewers_, (world_->tick() + 1) * viewers_ / ticks_to_join); ++joined_)
      worker_.replicator().add_viewer({joined_, static_cast<Player>(1 + joined_ % world_->charter().seats.open)}, {});
    std::vector<Input> inputs = scripted_inputs(Survey(*world_));
    return cpu_seconds_of([&] { worker_.advance(std::move(inputs)); });
  }

 private:
  std::unique_ptr<Simulation> world_;
  Worker worker_;
  ViewerId viewers_;
  ViewerId joined_ = 0;
};

Figures microseconds_each(int64_t units, ViewerId viewers, int warm_up_ticks, int ticks) {
  std::array<ViewedBattle, 4> battles = {{{units, 0, {}},
                                          {units, viewers, {}},
                                          {units, viewers, {Fog::strict, Delivery::streamed}},
                                          {units, viewers, {Fog::open}}}};
  std::array<double, battles.size()> seconds{};
  for (int tick = -warm_up_ticks; tick < ticks; ++tick) {
    for (size_t nth = 0; nth < battles.size(); ++nth) {
      const double spent = battles[nth].seconds_for_a_tick();
      seconds[nth] += tick >= 0 ? spent : 0;
    }
  }
  const auto each = [&](size_t nth) {
    return (seconds[nth] - seconds[0]) * 1e6 / ticks / static_cast<double>(viewers);
  };
  return {{"default_us", each(1)},
          {"streamed_us", each(2)},
          {"open_fog_us", each(3)},
          {"tick_ms_alone", seconds[0] * 1e3 / ticks}};
}

// Whole ticks, over the two minutes after 200 viewers join at once, half a minute into a battle of 10,000.
Figures late_joiners(ReplicationMode mode) {
  constexpr ViewerId joiners = 200;
  constexpr int ticks = 1200;
  const std::unique_ptr<Simulation> world = workload("battle", 10'000, "23");
  Worker worker(*world, {.mode = mode});
  while (world->tick() < 300) worker.advance(scripted_inputs(Survey(*world)));
  for (ViewerId viewer = 0; viewer < joiners; ++viewer)
    worker.replicator().add_viewer({viewer, static_cast<Player>(1 + viewer % world->charter().seats.open)}, {});
  std::vector<double> ms;
  for (int tick = 0; tick < ticks; ++tick) {
    std::vector<Input> inputs = scripted_inputs(Survey(*world));
    ms.push_back(1e3 * cpu_seconds_of([&] { worker.advance(std::move(inputs)); }));
  }
  return {{"mean_ms", std::accumulate(ms.begin(), ms.end(), 0.0) / ticks},
          {"slowest_ms", std::ranges::max(ms)},
          {"last_second_ms", std::accumulate(ms.end() - 10, ms.end(), 0.0) / 10}};
}

}  // namespace

Report viewers(const Options& options) {
  const Figures hundred = microseconds_each(1000, 100, options.brief ? 55 : 100, options.brief ? 20 : 600);
  const double ours = figure_in(hundred, "default_us");
  const double open = figure_in(hundred, "open_fog_us");
  Report report = {.peer_name = "open fog",
                   .unit = "µs a viewer a tick",
                   .ours = ours,
                   .peer = open,
                   .ratio = open / ours,
                   .cases = {{"1,000 units, 100 viewers", hundred}}};
  if (options.brief) return report;
  report.cases.push_back({"1,000 units, 10 viewers", microseconds_each(1000, 10, 100, 600)});
  report.cases.push_back({"10,000 units, 100 viewers", microseconds_each(10'000, 100, 300, 200)});
  report.cases.push_back({"200 late joiners, default", late_joiners({})});
  report.cases.push_back({"200 late joiners, open fog", late_joiners({Fog::open})});
  return report;
}

}  // namespace myriad::bench
