// Carries out an operator's requests between ticks. Whatever changes anything goes in the audit log, and is answered
// only once it is durable.
#pragma once

#include <functional>
#include <vector>

#include "server/admin/admin_messages.h"
#include "server/gateway/gateway.h"

namespace myriad {

class Admin {
 public:
  using Answer = std::function<void(const AdminReply&)>;

  explicit Admin(Gateway& gateway) : gateway_(gateway), registry_(gateway.registry()) {}

  void carry_out(const AdminRequest& request, const Answer& answer);
  // Gives the answers that were waiting for a tick.
  void deliver();

 private:
  // In a cluster, it may have to ask for the entities that the request is about.
  bool is_ready_for(const AdminRequest& request) const;
  void dismiss_everywhere(Player player, const std::string& reason);
  // These throw a Refusal, having changed nothing.
  AdminReply act(const AdminRequest& request);
  Account account_for(const AdminRequest& request) const;
  AdminReply::Row row_of(const Account& account) const;
  AdminReply list_players() const;
  AdminReply list_bans() const;
  bool names_a_network(const AdminRequest& request) const;
  AdminReply ban_or_unban_network(const AdminRequest& request);
  AdminReply invite(const AdminRequest& request);
  void reset_password(const AdminRequest& request, const Answer& answer);
  AdminReply delete_account(const Account& account);
  // admin_world.cpp
  Player owner_for(const AdminRequest& request) const;
  AdminReply grant(const AdminRequest& request);
  AdminReply remove(const AdminRequest& request);
  AdminReply rebalance(const AdminRequest& request);
  std::vector<Id> entities_of(Player player) const;
  void post_removal(const std::vector<Id>& ids);

  void conclude(const AdminRequest& request, const AdminReply& reply, const Answer& answer);

  Gateway& gateway_;
  AccountRegistry& registry_;
  uint32_t births_ = 0;
  std::vector<std::pair<AdminRequest, Answer>> awaiting_supply_;
  std::vector<std::pair<Tick, std::function<void()>>> awaiting_tick_;
};

}  // namespace myriad
