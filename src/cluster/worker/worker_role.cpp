#include "cluster/worker/worker_role.h"

#include <spdlog/spdlog.h>

#include "cluster/worker/worker_epoch.h"

namespace myriad::cluster {
namespace {

// The plan that gives this worker a share.
std::optional<std::pair<EpochTick, TickPlan>> await_assignment(const RoleContext& context,
                                                               MemberConnection& connection) {
  std::optional<std::pair<EpochTick, TickPlan>> assignment;
  connection.intercept = [&](const ClusterMessage& message) {
    if (message.topic != Topic::plan) return message.topic == Topic::wants_samples;
    if (connection.is_over(message.when.epoch)) return true;
    auto plan = unpack<TickPlan>(message.body);
    const bool was_there = plan.manifest == 0 && std::ranges::count(plan.workers, connection.self()) != 0;
    connection.messenger.forget_before(message.when);
    if (!was_there && std::ranges::count(plan.workers_after(), connection.self()) != 0)
      assignment.emplace(message.when, std::move(plan));
    return true;
  };
  // What came while the last epoch was ending.
  while (std::optional<ClusterMessage> early = connection.messenger.take_first(Topic::plan))
    connection.intercept(*early);
  while (!assignment && !context.asked_to_stop()) connection.listen(heartbeat_period);
  connection.intercept = {};
  return assignment;
}

}  // namespace

void run_worker(const RoleContext& context, const WorkerOptions& options) {
  MemberConnection connection(context, true);
  spdlog::info("worker {} is waiting for a share", name_of(connection.self()));
  while (auto assignment = await_assignment(context, connection)) {
    const EpochTick first = assignment->first;
    if (connection.is_over(first.epoch)) continue;
    spdlog::info("worker {} joins epoch {} at tick {}", name_of(connection.self()), first.epoch, first.tick);
    try {
      WorkerEpoch(context, options, connection, first).run(std::move(assignment->second));
      spdlog::info("worker {} has handed its share over", name_of(connection.self()));
    } catch (const EpochOver&) {
      spdlog::info("worker {} leaves epoch {}", name_of(connection.self()), first.epoch);
    } catch (const LogTruncated& missing) {
      spdlog::warn("worker {} leaves epoch {}: {}", name_of(connection.self()), first.epoch, missing.what());
    }
    context.gauges.set("regions", 0);
  }
  connection.hello.leaving = true;
  connection.send_hello();
}

}  // namespace myriad::cluster
