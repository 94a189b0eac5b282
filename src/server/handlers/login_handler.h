// Logins: from the request, through the Authenticator, to a session that has a player. JoinHandler takes it from there.
#pragma once

#include "server/accounts/authenticator.h"
#include "server/handlers/join_handler.h"

namespace myriad {

class LoginHandler {
 public:
  LoginHandler(const SessionContext& context, RequestRouter& router, AccountRegistry& registry,
               Authenticator& authenticator, JoinHandler& joins);

  // Closes the connections that have not logged in within the time allowed.
  void close_timed_out();

 private:
  void log_in(Session& session, uint64_t request, const protocol::Login& login);
  void refuse(Session& session, uint64_t request, const protocol::Refused& refused);
  void accept(Session& session, const AuthenticatedPlayer& player);
  void close_superseded(const Session& session);

  SessionContext context_;
  RequestRouter& router_;
  AccountRegistry& registry_;
  Authenticator& authenticator_;
  JoinHandler& joins_;
  uint64_t rules_hash_;
};

}  // namespace myriad
