#include "server/accounts/authenticator.h"

#include <fmt/core.h>

#include <utility>

#include "base/logging.h"
#include "server/accounts/names.h"
#include "server/accounts/unicode.h"

namespace myriad {
namespace {

// While other gateways keep changing the accounts.
constexpr int most_tries_to_claim = 16;

protocol::Refused for_now(std::string reason) { return {.reason = std::move(reason), .retry = true}; }

protocol::Refused wrong_password(const protocol::Login& login) {
  return {login.create ? "that name is taken" : "wrong name or password"};
}

protocol::Refused no_memory_to_hash() { return for_now("the server is short of memory; try again shortly"); }

protocol::Refused busy_hashing() { return for_now("the server is busy checking passwords; try again shortly"); }

protocol::Refused out_of_touch() { return for_now("the server cannot reach its accounts just now; try again later"); }

protocol::Refused server_full(uint32_t players) {
  return for_now(fmt::format("the server is full: its limit is {} players at once", players));
}

net::AddressRates at_most(double count, double seconds) { return {count / seconds, count}; }

}  // namespace

Authenticator::Authenticator(AccountRegistry& registry, const Clock& clock, const AccountRules& rules,
                             const Limits& limits)
    : registry_(registry),
      clock_(clock),
      rules_(rules),
      limits_(limits),
      logins_(at_most(limits.logins_per_minute, 60)),
      passwords_(at_most(limits.passwords_per_minute, 60)),
      new_accounts_(at_most(limits.new_accounts_per_hour, 3600)),
      guesses_(limits.wrong_passwords_per_hour),
      hasher_(rules, limits.passwords_waiting) {}

void Authenticator::log_in(const Applicant& applicant, const protocol::Login& login, const Answer& answer) {
  if (const Objection objection = start_login(applicant, login, answer)) answer(*objection);
}

Authenticator::Objection Authenticator::start_login(const Applicant& applicant, const protocol::Login& login,
                                                    const Answer& answer) {
  if (!logins_.take(applicant.limited_address(), clock_.now())) {
    return for_now(
        fmt::format("too many logins from your address: the limit is {} a minute", limits_.logins_per_minute));
  }
  if (Objection objection = against_address(applicant)) return objection;
  // Another gateway may have made the account a moment ago.
  if ((login.token.empty() || registry_.redeem_token(login.token) == nullptr) && !registry_.refresh())
    return out_of_touch();
  if (!registry_.vacate_reserved_players()) return out_of_touch();
  if (!login.token.empty()) {
    const Account* account = registry_.redeem_token(login.token);
    if (account == nullptr) return protocol::Refused{.reason = "the token is unknown or has expired", .expired = true};
    if (Objection objection = against_entry(applicant, *account)) return objection;
    registry_.note_address(account->player, applicant.limited_address());
    registry_.enter(account->player);
    answer(Admission{account->player, login.token});
    return std::nullopt;
  }
  if (login.name.empty()) {
    if (!login.password.empty()) return protocol::Refused{"a password needs a name"};
    return enrol(applicant, login, "", answer);
  }
  if (const Account* known = registry_.named(login.name)) {
    return start_check(applicant, login.password, *known, [this, applicant, login, answer](const std::string& hash) {
      // The account may have been deleted, or its password reset, while this one was checked.
      const Account* account = registry_.named(login.name);
      if (account == nullptr || hash.empty() || hash != account->password_hash) return answer(wrong_password(login));
      if (const Objection objection = against_entry(applicant, *account)) return answer(*objection);
      admit(applicant, account->player, answer);
    });
  }
  if (!login.create) return wrong_password(login);
  if (Objection objection = against_sign_up(login)) return objection;
  return start_hash(applicant, login.password, "", [this, applicant, login, answer](const std::string& hash) {
    if (const Objection objection = hash.empty() ? no_memory_to_hash() : enrol(applicant, login, hash, answer))
      answer(*objection);
  });
}

void Authenticator::register_guest(const Applicant& applicant, Player player, const protocol::Register& request,
                                   const RegisterAnswer& answer) {
  const auto against = [this, player, request]() -> Objection {
    const Account* account = registry_.find(player);
    if (account == nullptr || !account->is_guest()) return protocol::Refused{"only a guest can register"};
    return against_credentials(request.name, request.password);
  };
  const auto finish = [this, player, name = composed(request.name), address = applicant.limited_address(), against,
                       answer](const std::string& hash) {
    for (int tries = 0; tries < most_tries_to_claim && registry_.refresh(); ++tries) {
      if (const Objection objection = hash.empty() ? no_memory_to_hash() : against()) return answer(objection);
      Account account = *registry_.find(player);
      account.name = name;
      account.password_hash = hash;
      if (!registry_.claim(account)) continue;
      registry_.update(std::move(account));
      registry_.note_address(player, address);
      return registry_.when_durable([answer] { answer(std::nullopt); });
    }
    answer(out_of_touch());
  };
  Objection objection = against();
  if (!objection) objection = start_hash(applicant, request.password, "", finish);
  if (objection) answer(objection);
}

void Authenticator::change_password(const Applicant& applicant, const Admission& asker,
                                    const protocol::ChangePassword& request, const RegisterAnswer& answer) {
  const Account& account = *registry_.find(asker.player);
  if (account.is_guest()) return answer(protocol::Refused{"a guest has no password; register first"});
  const auto finish = [this, asker, old_hash = account.password_hash, answer](const std::string& hash) {
    if (const Objection objection = hash.empty() ? no_memory_to_hash() : replace_hash(asker, old_hash, hash))
      return answer(objection);
    log_event(LogLevel::info, "password changed", {{"player", asker.player}});
    registry_.when_durable([answer] { answer(std::nullopt); });
  };
  const auto checked = [this, password = request.new_password, finish, answer](const std::string& hash) {
    if (hash.empty()) return answer(protocol::Refused{"wrong password"});
    if (!hasher_.submit(password, "", finish)) answer(busy_hashing());
  };
  Objection objection = against_password(request.new_password);
  if (!objection) objection = start_check(applicant, request.password, account, checked);
  if (objection) answer(objection);
}

Authenticator::Objection Authenticator::replace_hash(const Admission& asker, const std::string& old_hash,
                                                     const std::string& new_hash) {
  for (int tries = 0; tries < most_tries_to_claim && registry_.refresh(); ++tries) {
    const Account* account = registry_.find(asker.player);
    if (account == nullptr || account->password_hash != old_hash)
      return protocol::Refused{"the password has just been changed by someone else"};
    if (registry_.change_password(asker.player, new_hash, asker.token)) return std::nullopt;
  }
  return out_of_touch();
}

Authenticator::Objection Authenticator::start_hash(const Applicant& applicant, const std::string& password,
                                                   const std::string& known_hash, PasswordHasher::Done done) {
  if (Objection objection = against_writing()) return objection;
  if (!passwords_.take(applicant.limited_address(), clock_.now())) {
    return for_now(
        fmt::format("too many passwords from your address: the limit is {} a minute", limits_.passwords_per_minute));
  }
  if (hasher_.submit(password, known_hash, std::move(done))) return std::nullopt;
  return busy_hashing();
}

Authenticator::Objection Authenticator::start_check(const Applicant& applicant, const std::string& password,
                                                    const Account& account, const PasswordHasher::Done& done) {
  const PasswordGuesses::Guesser guesser(account, applicant.limited_address());
  if (!guesses_.allows(guesser, clock_.now())) {
    return for_now(
        fmt::format("too many wrong passwords for this account: the limit is {} an hour, and a tenth of "
                    "that from one network; try later, or from where you have played before",
                    limits_.wrong_passwords_per_hour));
  }
  Objection objection =
      start_hash(applicant, password, account.password_hash, [this, guesser, done](const std::string& hash) {
        if (!hash.empty()) guesses_.refund(guesser, clock_.now());
        done(hash);
      });
  if (!objection) guesses_.charge(guesser, clock_.now());
  return objection;
}

Authenticator::Objection Authenticator::against_writing() const {
  if (registry_.trouble().empty()) return std::nullopt;
  return for_now("the server cannot save accounts just now; try again later");
}

Authenticator::Objection Authenticator::against_sign_up(const protocol::Login& login) const {
  if (rules_.sign_up == SignUp::closed) return protocol::Refused{"sign-up is closed; log in with an existing account"};
  if (login.name.empty() && !rules_.guests)
    return protocol::Refused{"this server takes no guests; log in or create an account"};
  if (rules_.sign_up == SignUp::invite && !registry_.has_invite(login.invite)) {
    return protocol::Refused{login.invite.empty() ? "new players need an invite code"
                                                  : "the invite code is unknown or used"};
  }
  if (registry_.players_online() >= limits_.players_online) return server_full(limits_.players_online);
  return login.name.empty() ? against_writing() : against_credentials(login.name, login.password);
}

Authenticator::Objection Authenticator::against_credentials(const std::string& name,
                                                            const std::string& password) const {
  if (auto fault = fault_in_name(name)) return protocol::Refused{std::move(*fault)};
  if (registry_.names().contains(name)) return protocol::Refused{"that name is taken"};
  if (registry_.names().has_look_alike(name)) return protocol::Refused{"that name looks too like one that is taken"};
  return against_password(password);
}

Authenticator::Objection Authenticator::against_password(const std::string& password) const {
  const auto begins_a_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  if (std::ranges::count_if(composed(password), begins_a_character) >= rules_.shortest_password) return std::nullopt;
  return protocol::Refused{fmt::format("a password needs at least {} characters", rules_.shortest_password)};
}

Authenticator::Objection Authenticator::against_address(const Applicant& applicant) const {
  if (auto notice = registry_.network_bans().notice_for(applicant.address))
    return protocol::Refused{std::move(*notice)};
  return std::nullopt;
}

Authenticator::Objection Authenticator::against_entry(const Applicant& applicant, const Account& account) const {
  if (Objection objection = against_address(applicant)) return objection;
  if (account.banned) return protocol::Refused{account.ban_notice()};
  if (registry_.connections_of(account.player) == 0 && registry_.players_online() >= limits_.players_online) {
    return server_full(limits_.players_online);
  }
  return std::nullopt;
}

Authenticator::Objection Authenticator::enrol(const Applicant& applicant, const protocol::Login& login,
                                              const std::string& hash, const Answer& answer) {
  if (Objection objection = against_sign_up(login)) return objection;
  if (!new_accounts_.take(applicant.limited_address(), clock_.now())) {
    return for_now(
        fmt::format("too many new players from your address: the limit is {} an hour", limits_.new_accounts_per_hour));
  }
  for (int tries = 0; tries < most_tries_to_claim && registry_.refresh(); ++tries) {
    if (Objection objection = against_sign_up(login)) return objection;
    if (!registry_.has_room(limits_.accounts))
      return protocol::Refused{fmt::format("the world is full: its limit is {} accounts", limits_.accounts)};
    if (const auto limit = registry_.origins().limit_met(applicant.limited_address())) {
      return protocol::Refused{
          fmt::format("too many accounts were made from your network, {}: the limit is {}", limit->range, limit->most)};
    }
    const std::string invite = rules_.sign_up == SignUp::invite ? login.invite : "";
    if (const Account* account =
            registry_.enrol(composed(login.name), hash, limits_.accounts, invite, applicant.limited_address())) {
      admit(applicant, account->player, answer);
      return std::nullopt;
    }
  }
  return out_of_touch();
}

void Authenticator::admit(const Applicant& applicant, Player player, const Answer& answer) {
  registry_.enter(player);
  registry_.note_address(player, applicant.limited_address());
  registry_.when_durable([this, applicant, player, answer, token = registry_.issue_token(player)] {
    // An operator may have acted while the disk worked.
    const Account* account = registry_.redeem_token(token);
    const Objection objection =
        account == nullptr ? for_now("the account has just changed; try again") : against_entry(applicant, *account);
    if (!objection) return answer(Admission{player, token});
    registry_.leave(player);
    answer(*objection);
  });
}

void Authenticator::deliver() {
  hasher_.deliver();
  registry_.deliver();
}

}  // namespace myriad
