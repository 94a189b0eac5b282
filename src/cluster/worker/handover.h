// Regions and services change hands after a tick's commit, when no mail is in any of them.
#pragma once

#include <memory>
#include <span>

#include "cluster/worker/gateway_publisher.h"

namespace myriad::cluster {

// The ground, far messages, records and atlas go from the plan's first worker to each worker and gateway that joins.
void send_shared_state(const Simulation& world, const TickPlan& plan, WorkerLink& link);
std::unique_ptr<Simulation> receive_shared_state(const Game& game, Tick tick, const TickPlan& plan, WorkerLink& link);

// Sends every worker of the next map what becomes its own. The world is left as it is.
void send_handover(const Simulation& world, const PartitionMap& next, const GatewayPublisher& gateways,
                   WorkerLink& link);
// From each of the workers that ran the tick.
void receive_handover(Simulation& world, std::span<const Member> workers, GatewayPublisher& gateways, WorkerLink& link);

}  // namespace myriad::cluster
