// A served world with a few players, and the monitor's playground on it.
#pragma once

#include "base/refusal.h"
#include "server/monitor/playground.h"
#include "server/rig.h"
#include "sim/query/region_lookup.h"

namespace myriad::testing {

struct Playground {
  explicit Playground(const Game& game) : rig({}, std::string(game.scenarios.front()), std::nullopt, game) {
    for (int nth = 0; nth < 2; ++nth) players.push_back(player_in(rig.guest().welcome));
    rig.tick(6);
  }

  // Each returns the refusal, or nothing.
  std::string send(std::string_view message, Id to, const Json& fields) {
    return submit({{"message", message}, {"to", json_of(to)}, {"fields", fields.dump()}});
  }
  std::string command(std::string_view name, Player player, const Json& fields) {
    return submit({{"command", name}, {"player", std::to_string(player)}, {"fields", fields.dump()}});
  }
  std::string submit(const Json& request) {
    try {
      monitor::send(rig.server->gateway(), "ada", request);
      return {};
    } catch (const Refusal& refusal) {
      return refusal.what();
    }
  }

  Rig rig;
  std::vector<Player> players;
};

}  // namespace myriad::testing
