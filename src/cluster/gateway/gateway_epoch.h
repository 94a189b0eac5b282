// One gateway's time under one name: from its admission until it falls out of step.
#pragma once

#include <deque>

#include "cluster/gateway/gateway_replica.h"
#include "cluster/gateway/gateway_role.h"
#include "cluster/gateway/load_map.h"
#include "cluster/gateway/peer_gateways.h"
#include "cluster/transport/member_connection.h"
#include "store/journal/entry.h"

namespace myriad::cluster {

class OutOfSync : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class GatewayEpoch : private NoJournal {
 public:
  GatewayEpoch(const RoleContext& context, const GatewayRole& role);

  Member self() const { return connection_.self(); }
  // Returns when asked to stop. Throws OutOfSync.
  void run(std::vector<AccountChange> unwritten);
  // Returns the changes to accounts that are left for the next.
  std::vector<AccountChange> end(const std::string& reason);

 private:
  std::vector<AppliedRequest> recovered_requests() const override { return requests_.all(); }

  // False if asked to stop first.
  bool load_accounts();
  bool intercept(const ClusterMessage& message);
  void handle_plan(const ClusterMessage& message);
  void check_in_sync();
  bool apply_next_plan();
  void run_tick(TickPlan plan);
  void send_inputs();
  void open_server();
  void reject_connections();

  const RoleContext& context_;
  const GatewayRole& role_;
  MemberConnection connection_;
  RosterTracker roster_;
  std::unique_ptr<PeerGateways> peers_;  // Once the accounts are loaded.
  LoadMap load_map_;
  Epoch epoch_ = 0;  // Once it has been admitted.
  std::map<Tick, TickPlan> plans_;
  Tick last_unlisted_ = 0;  // The latest tick whose plan leaves it out.
  std::optional<Clock::Time> stuck_since_;
  RecentRequests requests_;
  std::unique_ptr<GatewayReplica> replica_;
  std::unique_ptr<Server> server_;
  std::function<void()> between_turns_;
  std::deque<SealedTick> sealed_;
  Tick last_answered_ = 0;
};

}  // namespace myriad::cluster
