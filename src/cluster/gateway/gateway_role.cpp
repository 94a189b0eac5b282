#include "cluster/gateway/gateway_role.h"

#include <spdlog/spdlog.h>

#include "cluster/gateway/gateway_epoch.h"

namespace myriad::cluster {

const Game* await_game(const RoleContext& host) {
  MemberConnection connection(host, false);
  // So that it is not admitted.
  connection.hello.leaving = true;
  while (connection.game() == nullptr && !host.asked_to_stop()) connection.listen(heartbeat);
  return connection.game();
}

void run_gateway(const RoleContext& host, const GatewayRole& role) {
  for (std::vector<AccountChange> unwritten; !host.asked_to_stop();) {
    GatewayEpoch watch(host, role);
    std::string reason = "the server is stopping";
    try {
      watch.run(std::move(unwritten));
    } catch (const OutOfStep& cause) {
      spdlog::warn("gateway {} joins afresh: {}", name_of(watch.self()), cause.what());
      host.gauges.add("rejoins_total");
      reason = restarting;
    }
    unwritten = watch.end(reason);
  }
}

}  // namespace myriad::cluster
