// One gateway's time under one name: from its admission until it falls out of step.
// What it shares with other gateways is in watch_siblings.cpp.
#pragma once

#include <deque>

#include "cluster/gateway/gateway_replica.h"
#include "cluster/gateway/gateway_role.h"
#include "cluster/gateway/presence.h"
#include "cluster/gateway/shared_accounts.h"
#include "cluster/transport/member_connection.h"
#include "store/journal/entry.h"

namespace myriad::cluster {

class OutOfSync : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class GatewayEpoch : private OtherGateways, private NoJournal {
 public:
  GatewayEpoch(const RoleContext& context, const GatewayRole& role);

  Member self() const { return connection_.self(); }
  // Returns when asked to stop. Throws OutOfSync.
  void run(std::vector<AccountChange> unwritten);
  // Returns the changes to accounts that are left for the next.
  std::vector<AccountChange> end(const std::string& reason);

 private:
  AccountStore& accounts() override { return *accounts_; }
  bool has_regions_of(Player player) const override;
  bool is_connected_elsewhere(Player player) const override { return presence_.is_connected(player, self()); }
  void request_regions_of(Player player) override;
  void announce(const std::string& text) override { dismiss(0, text); }
  void dismiss(Player player, const std::string& reason) override;
  void relay(const protocol::Chat& chat) override;
  std::vector<AppliedRequest> recovered_requests() const override { return requests_.all(); }

  bool intercept(const ClusterMessage& message);
  void hear_plan(const ClusterMessage& message);
  void keep_up();
  bool follow();
  void run_tick(TickPlan plan);
  void answer_call();
  void open_server();
  void turn_callers_away();

  // watch_siblings.cpp
  bool load_accounts();
  bool hear_sibling(const ClusterMessage& message);
  Roster take_roster();
  bool is_ward(Player player) const;
  std::vector<RegionLoad> map_world();

  const RoleContext& context_;
  const GatewayRole& role_;
  MemberConnection connection_;
  std::unique_ptr<SharedAccounts> accounts_;
  Epoch epoch_ = 0;  // Once it has been admitted.
  std::map<Tick, TickPlan> plans_;
  Tick last_unlisted_ = 0;  // The latest tick whose plan leaves it out.
  std::optional<Clock::Time> stuck_since_;
  Presence presence_;
  RecentRequests requests_;
  std::unique_ptr<GatewayReplica> replica_;
  std::unique_ptr<Server> server_;
  std::function<void()> staff_;
  std::deque<SealedTick> sealed_;
  Tick last_answered_ = 0;
  Roster roster_;
  std::map<Player, Tick> summoned_until_;
  std::map<Member, std::vector<MappedRegion>> samples_;
  std::vector<Member> workers_;
};

}  // namespace myriad::cluster
