#include "cluster/gateway/gateway_role.h"

#include <spdlog/spdlog.h>

#include "cluster/gateway/gateway_epoch.h"

namespace myriad::cluster {

const Game* await_game(const RoleContext& context) {
  MemberConnection connection(context, false);
  // So that it is not admitted.
  connection.hello.leaving = true;
  while (connection.game() == nullptr && !context.asked_to_stop()) connection.listen(heartbeat_period);
  return connection.game();
}

void run_gateway(const RoleContext& context, const GatewayRole& role) {
  for (std::vector<AccountChange> unwritten; !context.asked_to_stop();) {
    GatewayEpoch epoch(context, role);
    std::string reason = "the server is stopping";
    try {
      epoch.run(std::move(unwritten));
    } catch (const OutOfSync& cause) {
      spdlog::warn("gateway {} joins afresh: {}", name_of(epoch.self()), cause.what());
      context.gauges.add("rejoins_total");
      reason = restarting;
    }
    unwritten = epoch.end(reason);
  }
}

}  // namespace myriad::cluster
