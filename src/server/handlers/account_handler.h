// A player's changes to their own account. It also closes the sessions that a ban, a deletion or a revoked token ends.
#pragma once

#include <string>

#include "server/accounts/authenticator.h"
#include "server/gateway/request_router.h"

namespace myriad {

class AccountHandler {
 public:
  AccountHandler(const SessionContext& context, RequestRouter& router, AccountRegistry& registry,
                 Authenticator& authenticator);

  // Logs when accounts stop being saved, and when they are saved again.
  void log_write_errors();

 private:
  void register_guest(Session& session, uint64_t request, const protocol::Register& details);
  void change_password(Session& session, uint64_t request, const protocol::ChangePassword& change);
  void log_out(Session& session, uint64_t request, const protocol::LogOut& /*log_out*/);
  void dismiss_token_holders(Player player, const std::string& digest);
  void dismiss_banned_networks();

  SessionContext context_;
  AccountRegistry& registry_;
  Authenticator& authenticator_;
  std::string logged_write_error_;
};

}  // namespace myriad
