#include "cluster/worker_role.h"

#include <spdlog/spdlog.h>

#include "cluster/stint.h"

namespace myriad::cluster {
namespace {

// The plan that gives this worker a share.
std::optional<std::pair<Moment, Plan>> await_summons(const Host& host, Station& station) {
  std::optional<std::pair<Moment, Plan>> summons;
  station.intercept = [&](const Missive& missive) {
    if (missive.topic != Topic::plan) return missive.topic == Topic::wants_samples;
    if (station.is_over(missive.moment.epoch)) return true;
    auto plan = unpack<Plan>(missive.body);
    const bool was_there = plan.manifest == 0 && std::ranges::count(plan.workers, station.self()) != 0;
    station.post.forget_before(missive.moment);
    if (!was_there && std::ranges::count(plan.workers_after(), station.self()) != 0)
      summons.emplace(missive.moment, std::move(plan));
    return true;
  };
  // What came while the last stint was ending.
  while (std::optional<Missive> early = station.post.take_first(Topic::plan)) station.intercept(*early);
  while (!summons && !host.asked_to_stop()) station.listen(heartbeat);
  station.intercept = {};
  return summons;
}

}  // namespace

void run_worker(const Host& host, const WorkerOptions& options) {
  Station station(host, true);
  spdlog::info("worker {} is waiting for a share", name_of(station.self()));
  while (auto summons = await_summons(host, station)) {
    const Moment first = summons->first;
    if (station.is_over(first.epoch)) continue;
    spdlog::info("worker {} joins epoch {} at tick {}", name_of(station.self()), first.epoch, first.tick);
    try {
      Stint(host, options, station, first).run(std::move(summons->second));
      spdlog::info("worker {} has handed its share over", name_of(station.self()));
    } catch (const EpochOver&) {
      spdlog::info("worker {} leaves epoch {}", name_of(station.self()), first.epoch);
    } catch (const Overtaken& missing) {
      spdlog::warn("worker {} leaves epoch {}: {}", name_of(station.self()), first.epoch, missing.what());
    }
    host.gauges.set("regions", 0);
  }
  station.hello.leaving = true;
  station.greet();
}

}  // namespace myriad::cluster
