// Decides who may log in, sign up or register. Hashes and the disk are waited for elsewhere, so an answer may come at
// once or from a later `deliver`; each request gets exactly one.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "protocol/session/messages.h"
#include "server/accounts/account_registry.h"
#include "server/accounts/password_guesses.h"
#include "server/accounts/password_hasher.h"
#include "server/accounts/remote_address.h"
#include "server/refused.h"
#include "server/relay/shared_address_rate.h"

namespace myriad {

class OtherGateways;

// The player has entered the registry, and must leave it again.
struct AuthenticatedPlayer {
  Player player = 0;
  std::string token;
};

class Authenticator {
 public:
  using LoginResult = std::variant<AuthenticatedPlayer, protocol::Refused>;
  using Answer = std::function<void(LoginResult)>;
  using OutcomeAnswer = std::function<void(const MaybeRefused&)>;

  Authenticator(AccountRegistry& registry, const Clock& clock, const AccountRules& rules, const Limits& limits,
                SharedRates& shared_rates, const OtherGateways* other_gateways);

  void log_in(const RemoteAddress& remote, const protocol::Login& login, const Answer& answer);
  void register_guest(const RemoteAddress& remote, Player player, const protocol::Register& request,
                      const OutcomeAnswer& answer);
  void change_password(const RemoteAddress& remote, const AuthenticatedPlayer& asker,
                       const protocol::ChangePassword& request, const OutcomeAnswer& answer);
  void deliver();
  void sweep() { guesses_.sweep(); }

  PasswordHasher& hasher() { return hasher_; }

 private:
  MaybeRefused start_login(const RemoteAddress& remote, const protocol::Login& login, const Answer& answer);
  MaybeRefused start_hash(const RemoteAddress& remote, const std::string& password, const std::string& known_hash,
                          PasswordHasher::Done done);
  MaybeRefused start_verifying(const RemoteAddress& remote, const std::string& password, const Account& account,
                               const PasswordHasher::Done& done);
  MaybeRefused check_sign_up(const protocol::Login& login) const;
  MaybeRefused check_credentials(const std::string& name, const std::string& password) const;
  MaybeRefused check_new_password(const std::string& password) const;
  MaybeRefused check_address(const RemoteAddress& remote) const;
  MaybeRefused check_entry(const RemoteAddress& remote, const Account& account) const;
  // On all of a cluster's gateways together.
  bool is_full() const;
  MaybeRefused check_writable() const;
  MaybeRefused create_account(const RemoteAddress& remote, const protocol::Login& login, const std::string& hash,
                              const Answer& answer);
  MaybeRefused replace_hash(const AuthenticatedPlayer& asker, const std::string& old_hash, const std::string& new_hash);
  void admit(const RemoteAddress& remote, Player player, const Answer& answer);

  AccountRegistry& registry_;
  const OtherGateways* other_gateways_;
  AccountRules rules_;
  Limits limits_;
  SharedAddressRate logins_;
  SharedAddressRate passwords_;
  SharedAddressRate new_accounts_;
  PasswordGuesses guesses_;
  PasswordHasher hasher_;
};

}  // namespace myriad
