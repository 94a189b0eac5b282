#include "cluster/worker/worker_role.h"

#include <spdlog/spdlog.h>

#include "cluster/worker/worker_epoch.h"

namespace myriad::cluster {
namespace {

// The plan that gives this worker a share.
std::optional<std::pair<Moment, Plan>> await_summons(const RoleContext& host, MemberConnection& connection) {
  std::optional<std::pair<Moment, Plan>> summons;
  connection.intercept = [&](const ClusterMessage& message) {
    if (message.topic != Topic::plan) return message.topic == Topic::wants_samples;
    if (connection.is_over(message.moment.epoch)) return true;
    auto plan = unpack<Plan>(message.body);
    const bool was_there = plan.manifest == 0 && std::ranges::count(plan.workers, connection.self()) != 0;
    connection.post.forget_before(message.moment);
    if (!was_there && std::ranges::count(plan.workers_after(), connection.self()) != 0)
      summons.emplace(message.moment, std::move(plan));
    return true;
  };
  // What came while the last worker_epoch was ending.
  while (std::optional<ClusterMessage> early = connection.post.take_first(Topic::plan)) connection.intercept(*early);
  while (!summons && !host.asked_to_stop()) connection.listen(heartbeat);
  connection.intercept = {};
  return summons;
}

}  // namespace

void run_worker(const RoleContext& host, const WorkerOptions& options) {
  MemberConnection connection(host, true);
  spdlog::info("worker {} is waiting for a share", name_of(connection.self()));
  while (auto summons = await_summons(host, connection)) {
    const Moment first = summons->first;
    if (connection.is_over(first.epoch)) continue;
    spdlog::info("worker {} joins epoch {} at tick {}", name_of(connection.self()), first.epoch, first.tick);
    try {
      WorkerEpoch(host, options, connection, first).run(std::move(summons->second));
      spdlog::info("worker {} has handed its share over", name_of(connection.self()));
    } catch (const EpochOver&) {
      spdlog::info("worker {} leaves epoch {}", name_of(connection.self()), first.epoch);
    } catch (const Overtaken& missing) {
      spdlog::warn("worker {} leaves epoch {}: {}", name_of(connection.self()), first.epoch, missing.what());
    }
    host.gauges.set("regions", 0);
  }
  connection.hello.leaving = true;
  connection.greet();
}

}  // namespace myriad::cluster
