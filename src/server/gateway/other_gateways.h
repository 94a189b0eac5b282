// What a gateway needs from the cluster that it is part of.
#pragma once

#include "protocol/session/chat.h"
#include "store/accounts/account_store.h"

namespace myriad {

class OtherGateways {
 public:
  virtual ~OtherGateways() = default;

  virtual AccountStore& accounts() = 0;
  // This gateway's world has the player's regions and services. They come a tick or two after a login.
  virtual bool is_supplied(Player player) const = 0;
  // Has them supplied for a moment, though the player is not connected here.
  virtual void summon(Player player) = 0;
  virtual bool is_connected_elsewhere(Player player) const = 0;
  virtual void relay(const protocol::Chat& chat) = 0;
  virtual void announce(const std::string& text) = 0;
  virtual void dismiss(Player player, const std::string& reason) = 0;
};

}  // namespace myriad
