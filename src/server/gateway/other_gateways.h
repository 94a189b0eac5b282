// What a gateway needs from the cluster that it is part of.
#pragma once

#include <span>

#include "protocol/session/chat.h"
#include "server/accounts/account_registry.h"
#include "server/relay/relay_messages.h"

namespace myriad {

class OtherGateways {
 public:
  virtual ~OtherGateways() = default;

  virtual AccountStore& accounts() = 0;
  // This gateway's world has the player's regions and services. They come a tick or two after a login.
  virtual bool has_regions_of(Player player) const = 0;
  // For an operator. Each asks the workers for a part of the world, and returns whether it has arrived. It stays for a
  // few seconds after the last call.
  virtual bool fetch_player(Player player) = 0;
  virtual bool fetch_entity(Id entity_or_service) = 0;
  virtual bool fetch_region(const RegionKey& key) = 0;
  virtual bool is_connected_elsewhere(Player player) const = 0;
  // Each one once, as of a tick or two ago.
  virtual std::span<const Player> players_elsewhere() const = 0;
  // Quicker, but counts a player once for each gateway.
  virtual size_t players_elsewhere_at_most() const = 0;
  virtual void relay(const protocol::Chat& chat) = 0;
  // To all the others, if `gateway` is zero. It may be lost.
  virtual void send(GatewayId gateway, const RelayBatch& batch) = 0;
  virtual void announce(const std::string& text) = 0;
  virtual void dismiss(Player player, const std::string& reason) = 0;
};

// To this gateway, or to any other. `others` is null outside a cluster.
inline bool is_connected(Player player, const AccountRegistry& registry, const OtherGateways* others) {
  return registry.connections_of(player) != 0 || (others != nullptr && others->is_connected_elsewhere(player));
}

}  // namespace myriad
