// The operator's changes to the world. Each is an input, so it is journaled and replayed like any other.
#pragma once

#include <vector>

#include "server/admin/admin_messages.h"
#include "server/gateway/gateway.h"

namespace myriad {

class WorldAdmin {
 public:
  explicit WorldAdmin(Gateway& gateway) : gateway_(gateway) {}

  // These three throw a Refusal for a bad request, having changed nothing.
  AdminReply grant(const AdminRequest& request);
  AdminReply remove(const AdminRequest& request);
  AdminReply rebalance(const AdminRequest& request);
  // Removes the player's entities and services, and returns the number of entities.
  size_t remove_player(Player player);

 private:
  void require_world() const;
  Player owner_for(const AdminRequest& request) const;
  std::vector<Id> entities_of(Player player) const;
  void submit_removal(const std::vector<Id>& ids);

  Gateway& gateway_;
  uint32_t next_ordinal_ = 0;  // For the ids of granted entities.
};

}  // namespace myriad
