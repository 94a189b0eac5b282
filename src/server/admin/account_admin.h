// The operator's actions on accounts and networks. Each throws a Refusal for a bad request, having changed nothing.
#pragma once

#include <functional>
#include <string>

#include "server/admin/admin_messages.h"
#include "server/gateway/gateway.h"

namespace myriad {

// The account with this name or number. Throws a Refusal if there is none.
Account account_for(const AccountRegistry& registry, const std::string& name_or_number);
// Such as "player 7 (Ada)".
std::string label_of(const Account& account);

class AccountAdmin {
 public:
  explicit AccountAdmin(Gateway& gateway) : gateway_(gateway), registry_(gateway.registry()) {}

  AdminReply list_players() const;
  AdminReply list_bans() const;
  AdminReply list_audit_log() const;

  AdminReply kick(const AdminRequest& request);
  AdminReply mute_or_unmute(const AdminRequest& request);
  // Of an account or a network.
  AdminReply ban_or_unban(const AdminRequest& request);
  AdminReply pardon(const AdminRequest& request);
  AdminReply invite(const AdminRequest& request);
  // Calls back once the new password is hashed, perhaps with a refusal.
  void reset_password(const AdminRequest& request, const std::function<void(const AdminReply&)>& done);
  // Returns the account that is gone. What it owns in the world stays.
  Account erase(const AdminRequest& request);

 private:
  AdminReply::Row row_of(const Account& account) const;
  bool names_a_network(const AdminRequest& request) const;
  AdminReply ban_or_unban_network(const AdminRequest& request);
  void dismiss_everywhere(Player player, const std::string& reason);

  Gateway& gateway_;
  AccountRegistry& registry_;
};

}  // namespace myriad
