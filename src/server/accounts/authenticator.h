// Decides who may log in, sign up or register. Hashes and the disk are waited for elsewhere, so an answer may come at
// once or from a later `deliver`; each request gets exactly one.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "base/token_bucket.h"
#include "net/address/address_limits.h"
#include "protocol/session/messages.h"
#include "server/accounts/account_registry.h"
#include "server/accounts/password_guesses.h"
#include "server/accounts/password_hasher.h"

namespace myriad {

struct Applicant {
  std::string address;
  bool exempt = false;  // From the limits on each address.

  // Empty if it is exempt.
  std::string limited_address() const { return exempt ? "" : address; }
};

// The player has entered the registry, and must leave it again.
struct Admission {
  Player player = 0;
  std::string token;
};

class Authenticator {
 public:
  using Verdict = std::variant<Admission, protocol::Refused>;
  using Answer = std::function<void(Verdict)>;
  using RegisterAnswer = std::function<void(std::optional<protocol::Refused>)>;

  Authenticator(AccountRegistry& registry, const Clock& clock, const AccountRules& rules, const Limits& limits);

  void log_in(const Applicant& applicant, const protocol::Login& login, const Answer& answer);
  void register_guest(const Applicant& applicant, Player player, const protocol::Register& request,
                      const RegisterAnswer& answer);
  void change_password(const Applicant& applicant, const Admission& asker, const protocol::ChangePassword& request,
                       const RegisterAnswer& answer);
  void deliver();
  void sweep() { guesses_.sweep(clock_.now()); }

  PasswordHasher& hasher() { return hasher_; }

 private:
  using Objection = std::optional<protocol::Refused>;

  Objection start_login(const Applicant& applicant, const protocol::Login& login, const Answer& answer);
  Objection start_hash(const Applicant& applicant, const std::string& password, const std::string& known_hash,
                       PasswordHasher::Done done);
  Objection start_check(const Applicant& applicant, const std::string& password, const Account& account,
                        const PasswordHasher::Done& done);
  Objection against_sign_up(const protocol::Login& login) const;
  Objection against_credentials(const std::string& name, const std::string& password) const;
  Objection against_password(const std::string& password) const;
  Objection against_address(const Applicant& applicant) const;
  Objection against_entry(const Applicant& applicant, const Account& account) const;
  Objection against_writing() const;
  Objection enrol(const Applicant& applicant, const protocol::Login& login, const std::string& hash,
                  const Answer& answer);
  Objection replace_hash(const Admission& asker, const std::string& old_hash, const std::string& new_hash);
  void admit(const Applicant& applicant, Player player, const Answer& answer);

  AccountRegistry& registry_;
  const Clock& clock_;
  AccountRules rules_;
  Limits limits_;
  net::AddressRates logins_;
  net::AddressRates passwords_;
  net::AddressRates new_accounts_;
  PasswordGuesses guesses_;
  PasswordHasher hasher_;
};

}  // namespace myriad
