// A gateway: the ordinary server, over a replica of the world, with the coordinator for its clock and its journal.
#pragma once

#include "cluster/role.h"
#include "server/monitor/region_load.h"
#include "server/server.h"

namespace myriad::cluster {

// Why a gateway closes connections that are welcome back in a moment.
inline constexpr std::string_view restarting = "the world is restarting";

struct GatewayRole {
  net::Network& network;
  Metrics& metrics;
  Parallel& parallel;
  GatewayOptions options;
  // Called for each new server, with a way to map the whole world. What it returns is called between the server's
  // turns, and dropped before the server is.
  std::function<std::function<void()>(Server&, std::function<std::vector<RegionLoad>()>)> on_server;
  // The longest that a player's message waits to be read.
  Clock::Time poll_period = std::chrono::milliseconds(4);
};

// Null if asked to stop first. Both throw a Refusal if the cluster runs other rules.
const Game* await_game(const RoleContext& context);
// Whenever the world starts again, or this gateway falls out of step with it, it closes its connections and joins
// afresh. Returns once asked to stop.
void run_gateway(const RoleContext& context, const GatewayRole& role);

}  // namespace myriad::cluster
