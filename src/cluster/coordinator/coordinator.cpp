#include "cluster/coordinator/coordinator.h"

#include <spdlog/spdlog.h>

#include "base/refusal.h"
#include "cluster/coordinator/coordinator_epoch.h"
#include "cluster/coordinator/crash_repair.h"
#include "cluster/log/upgrade.h"

namespace myriad::cluster {
namespace {

constexpr int most_doublings_of_timeout = 6;

void create_world_if_missing(DurableLog& durable_log, const CoordinatorOptions& options) {
  const bool has_run = durable_log.last(logs::journal).ok();
  if (durable_log.last(logs::manifests).ok()) return;
  if (has_run) throw Refusal("the cluster has a journal but no checkpoint; restore a copy under another --world");
  if (!options.create) throw Refusal("the cluster has no world");
  const std::unique_ptr<Simulation> world = options.create();
  if (found_world(durable_log, *world))
    spdlog::info("made a new world of {} at tick {}", world->game().name, world->tick());
}

// Returns when the world has been stopped.
void lead(const RoleContext& context, const CoordinatorOptions& options, Membership& membership,
          size_t& least_workers) {
  Tick furthest = 0;
  bool is_last_try = false;
  for (int doublings = 0;; least_workers = 1) {
    CoordinatorEpoch coordinator_epoch(context, options, membership, context.timeout * (1 << doublings));
    try {
      return coordinator_epoch.run(least_workers);
    } catch (const EpochStalled& cause) {
      spdlog::warn("the world starts again from its checkpoint: {}", cause.what());
    } catch (const LogTruncated& cause) {
      spdlog::warn("the world starts again from its checkpoint: {}", cause.what());
      membership.poll(heartbeat_period);
    }
    if (is_last_try) throw ShutdownTimedOut();
    if (options.repair_crashes && coordinator_epoch.is_replaying_last_tick())
      repair_last_tick(membership, context.games);
    is_last_try = context.asked_to_stop();
    // A tick that always takes too long must get through in the end.
    doublings = coordinator_epoch.tick() > furthest ? 0 : std::min(doublings + 1, most_doublings_of_timeout);
    furthest = std::max(furthest, coordinator_epoch.tick());
  }
}

}  // namespace

void run_coordinator(const RoleContext& context, const CoordinatorOptions& options) {
  Membership membership(context);
  const std::string name = name_of(membership.messenger.self());
  try {
    create_world_if_missing(membership.durable_log, options);
    const Clock::Time started_at = context.clock.now();
    while (membership.take_lease()) {
      spdlog::info("coordinator {} is leading", name);
      // One that takes over from another has workers to hand, or has lost some.
      size_t least_workers = context.clock.now() - started_at < context.timeout / 2 ? options.first_workers : 1;
      try {
        upgrade_and_keep_build(membership, context.games, options);
        lead(context, options, membership, least_workers);
        membership.end_epoch();
        return membership.release_lease();
      } catch (const LeaseLost&) {
        spdlog::warn("coordinator {} has lost the lease, and stands by", name);
      } catch (const Refusal&) {
        membership.release_lease();
        throw;
      }
    }
  } catch (const ShutdownTimedOut&) {
    spdlog::warn("coordinator {} stops without a last checkpoint; the journal has every tick", name);
  }
}

}  // namespace myriad::cluster
