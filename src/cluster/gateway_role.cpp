#include "cluster/gateway_role.h"

#include <spdlog/spdlog.h>

#include "cluster/watch.h"

namespace myriad::cluster {

const Game* await_game(const Host& host) {
  Station station(host, false);
  // So that it is not admitted.
  station.hello.leaving = true;
  while (station.game() == nullptr && !host.asked_to_stop()) station.listen(heartbeat);
  return station.game();
}

void run_gateway(const Host& host, const GatewayRole& role) {
  for (std::vector<AccountChange> unwritten; !host.asked_to_stop();) {
    Watch watch(host, role);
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
