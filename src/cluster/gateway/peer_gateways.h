// The rest of the cluster, as one gateway's server sees it: shared accounts, relayed chat and rooms, and who is
// connected where.
#pragma once

#include "cluster/gateway/roster_tracker.h"
#include "cluster/gateway/shared_accounts.h"
#include "server/gateway/gateway.h"

namespace myriad::cluster {

class PeerGateways : public OtherGateways {
 public:
  PeerGateways(const RoleContext& context, Messenger& messenger, RosterTracker& roster, AccountState accounts);
  PeerGateways(const PeerGateways&) = delete;
  PeerGateways& operator=(const PeerGateways&) = delete;
  ~PeerGateways() override = default;

  // Handles a message from another gateway. `gateway` is null until this one serves.
  void receive(const ClusterMessage& message, Gateway* gateway);

  SharedAccounts& accounts() override { return accounts_; }
  bool has_regions_of(Player player) const override { return roster_.has_regions_of(player); }
  bool fetch_player(Player player) override { return roster_.watch(player); }
  bool fetch_entity(Id id) override { return is_service(id) ? roster_.watch(player_of(id)) : roster_.watch(id); }
  bool fetch_region(const RegionKey& key) override { return roster_.watch(key); }
  bool is_connected_elsewhere(Player player) const override { return roster_.is_connected_elsewhere(player); }
  std::span<const Player> players_elsewhere() const override { return roster_.players_elsewhere(); }
  size_t players_elsewhere_at_most() const override { return roster_.players_elsewhere_at_most(); }
  void relay(const protocol::Chat& chat) override;
  void send(GatewayId gateway, const RelayBatch& batch) override;
  void announce(const std::string& text) override { dismiss(0, text); }
  void dismiss(Player player, const std::string& reason) override;

 private:
  Messenger& messenger_;
  RosterTracker& roster_;
  SharedAccounts accounts_;
};

}  // namespace myriad::cluster
