// Who is on which gateway, as the plans tell it.
#pragma once

#include <algorithm>
#include <map>

#include "cluster/transport/messages.h"

namespace myriad::cluster {

class Presence {
 public:
  void update(const TickPlan& plan) {
    std::map<Member, Roster> before = std::move(gateways_);
    gateways_.clear();
    for (const TickPlan::Gateway& gateway : plan.gateways) {
      gateways_[gateway.member] = std::move(before[gateway.member]);
      if (gateway.roster) gateways_[gateway.member] = *gateway.roster;
    }
  }

  const std::map<Member, Roster>& gateways() const { return gateways_; }
  bool is_connected(Player player, Member leaving_out = 0) const {
    return std::ranges::any_of(gateways_, [&](const auto& entry) {
      return entry.first != leaving_out && std::ranges::binary_search(entry.second.players, player);
    });
  }
  bool is_played_by_a_gateway(Player player) const {
    return is_connected(player) || std::ranges::any_of(gateways_, [&](const auto& entry) {
             return std::ranges::binary_search(entry.second.scripted, player);
           });
  }

 private:
  std::map<Member, Roster> gateways_;
};

}  // namespace myriad::cluster
