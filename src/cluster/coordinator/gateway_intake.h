// The coordinator's dealings with the gateways: it admits them, calls for their inputs, and gives up on the silent.
#pragma once

#include <set>

#include "cluster/coordinator/membership.h"
#include "store/journal/entry.h"

namespace myriad::cluster {

class GatewayIntake {
 public:
  GatewayIntake(const RoleContext& host, Membership& membership, const Game& game)
      : host_(host), membership_(membership), game_(game) {}

  // The gateways' inputs for this tick, less any command that has been applied already. It adds to the marks.
  Entry collect(Moment moment, RecentRequests& marks);
  // For the plan of the tick that was collected, once that is durable.
  std::vector<Plan::Gateway> roll_call(Moment moment, const RecentRequests& marks, bool has_new_workers);

 private:
  struct Guest {
    bool is_called = false;  // It has caught up.
    bool attendance_changed = false;
    Attendance attendance;
  };

  bool has_left(Member gateway) const;
  void evict(Member gateway, std::string_view reason);
  void merge(Batch batch, Entry& entry, RecentRequests& marks) const;

  const RoleContext& host_;
  Membership& membership_;
  const Game& game_;
  std::map<Member, Guest> guests_;
  std::set<Member> evicted_;
};

}  // namespace myriad::cluster
