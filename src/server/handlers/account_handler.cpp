#include "server/handlers/account_handler.h"

#include <utility>

#include "base/logging.h"
#include "server/accounts/secrets.h"
#include "server/accounts/unicode.h"

namespace myriad {

AccountHandler::AccountHandler(const SessionContext& context, RequestRouter& router, AccountRegistry& registry,
                               Authenticator& authenticator)
    : context_(context), registry_(registry), authenticator_(authenticator) {
  router.add(*this, &AccountHandler::register_guest);
  router.add(*this, &AccountHandler::change_password);
  router.add(*this, &AccountHandler::log_out);
  registry.on_locked_out = [this](Player player, const std::string& reason) {
    context_.outbox.dismiss(player, reason);
  };
  registry.on_revoked = [this](Player player, const std::string& digest) { dismiss_token_holders(player, digest); };
  registry.on_network_banned = [this] { dismiss_banned_networks(); };
}

void AccountHandler::register_guest(Session& session, uint64_t request, const protocol::Register& details) {
  const auto answer = [this, request, connection = session.connection, player = session.player,
                       name = composed(details.name)](const MaybeRefused& refused) {
    if (!refused) log_event(LogLevel::info, "guest registered", {{"player", player}, {"name", name}});
    if (Session* asker = context_.sessions.find(connection))
      context_.outbox.reply(*asker, request, refused ? Value::of(*refused) : Value::of(protocol::Registered{name}));
  };
  authenticator_.register_guest(session.remote, session.player, details, answer);
}

void AccountHandler::change_password(Session& session, uint64_t request, const protocol::ChangePassword& change) {
  const auto answer = [this, request, connection = session.connection](const MaybeRefused& refused) {
    if (Session* asker = context_.sessions.find(connection))
      context_.outbox.reply_with_outcome(*asker, request, refused);
  };
  authenticator_.change_password(session.remote, {session.player, session.token}, change, answer);
}

void AccountHandler::log_out(Session& session, uint64_t request, const protocol::LogOut& /*log_out*/) {
  for (Session* holder : context_.sessions.of_player(session.player)) {
    if (holder->token == session.token)
      context_.outbox.dismiss(*holder, holder == &session ? request : 0, "logged out");
  }
  registry_.revoke_token(session.token);
}

void AccountHandler::dismiss_token_holders(Player player, const std::string& digest) {
  for (Session* holder : context_.sessions.of_player(player)) {
    if (digest_of(holder->token) == digest) context_.outbox.dismiss(*holder, 0, "logged out");
  }
}

void AccountHandler::dismiss_banned_networks() {
  for (Session& session : context_.sessions.all()) {
    if (const auto notice = registry_.network_bans().notice_for(session.remote.address))
      context_.outbox.dismiss(session, 0, *notice);
  }
}

void AccountHandler::log_write_errors() {
  std::string error = registry_.write_error();
  if (error == logged_write_error_) return;
  if (error.empty()) {
    log_event(LogLevel::info, "accounts are being saved again");
  } else {
    log_event(LogLevel::error, "cannot save accounts, so only tokens can log in", {{"reason", error}});
  }
  logged_write_error_ = std::move(error);
}

}  // namespace myriad
