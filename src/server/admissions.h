// Decides who may log in, sign up or register. Hashes and the disk are waited for elsewhere, so an answer may come at
// once or from a later `deliver`; each request gets exactly one.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include "protocol/messages.h"
#include "server/password_hasher.h"
#include "server/roster.h"
#include "server/token_bucket.h"

namespace myriad {

struct Applicant {
  std::string address;
  bool exempt = false;  // From the limits on each address.
};

// The player has entered the roster, and must leave it again.
struct Admission {
  Player player = 0;
  std::string token;
};

class Admissions {
 public:
  using Verdict = std::variant<Admission, protocol::Refused>;
  using Answer = std::function<void(Verdict)>;
  using RegisterAnswer = std::function<void(std::optional<protocol::Refused>)>;

  Admissions(Roster& roster, const Clock& clock, const AccountRules& rules, const Limits& limits)
      : roster_(roster), clock_(clock), rules_(rules), limits_(limits), hasher_(rules, limits.passwords_waiting) {}

  void log_in(const Applicant& applicant, const protocol::Login& login, const Answer& answer);
  void register_guest(const Applicant& applicant, Player player, const protocol::Register& request,
                      const RegisterAnswer& answer);
  void change_password(const Applicant& applicant, const Admission& asker, const protocol::ChangePassword& request,
                       const RegisterAnswer& answer);
  void deliver();
  // Forgets addresses that have been quiet.
  void sweep();

  PasswordHasher& hasher() { return hasher_; }

 private:
  using Objection = std::optional<protocol::Refused>;
  struct Allowance {
    TokenBucket logins;
    TokenBucket passwords;
    TokenBucket new_accounts;
  };

  bool charge(const Applicant& applicant, TokenBucket Allowance::* bucket);
  Objection start_login(const Applicant& applicant, const protocol::Login& login, const Answer& answer);
  Objection start_hash(const Applicant& applicant, const std::string& password, const std::string& known_hash,
                       PasswordHasher::Done done);
  Objection against_sign_up(const protocol::Login& login) const;
  Objection against_credentials(const std::string& name, const std::string& password) const;
  Objection against_password(const std::string& password) const;
  Objection against_entry(const Account& account) const;
  Objection against_writing() const;
  Objection enrol(const Applicant& applicant, const protocol::Login& login, const std::string& hash,
                  const Answer& answer);
  Objection replace_hash(const Admission& asker, const std::string& old_hash, const std::string& new_hash);
  void admit(Player player, const Answer& answer);

  Roster& roster_;
  const Clock& clock_;
  AccountRules rules_;
  Limits limits_;
  std::map<std::string, Allowance> allowances_;
  PasswordHasher hasher_;
};

}  // namespace myriad
