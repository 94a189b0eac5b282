// The coordinator's dealings with the gateways: it admits them, calls for their inputs, and gives up on the silent.
#pragma once

#include <set>

#include "cluster/coordinator/membership.h"
#include "store/journal/entry.h"

namespace myriad::cluster {

class GatewayIntake {
 public:
  GatewayIntake(const RoleContext& context, Membership& membership, const Game& game)
      : context_(context), membership_(membership), game_(game) {}

  // The gateways' inputs for this tick, less any command that has been applied already. It adds to the requests.
  JournalEntry collect(EpochTick when, RecentRequests& requests);
  // For the plan of the tick that was collected, once that is durable.
  std::vector<TickPlan::Gateway> list_gateways(EpochTick when, const RecentRequests& requests, bool has_new_workers);

 private:
  struct GatewayState {
    bool is_caught_up = false;
    bool roster_changed = false;
    Roster roster;
  };

  bool has_left(Member gateway) const;
  void evict(Member gateway, std::string_view reason);
  void merge(InputBatch batch, JournalEntry& entry, RecentRequests& requests) const;

  const RoleContext& context_;
  Membership& membership_;
  const Game& game_;
  std::map<Member, GatewayState> gateways_;
  std::set<Member> evicted_;
};

}  // namespace myriad::cluster
