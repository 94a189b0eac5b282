#include "server/accounts/authenticator.h"

#include <fmt/core.h>

#include <utility>

#include "base/logging.h"
#include "server/accounts/names.h"
#include "server/accounts/unicode.h"
#include "server/gateway/other_gateways.h"

namespace myriad {
namespace {

// While other gateways keep changing the accounts.
constexpr int most_tries_to_claim = 16;

protocol::Refused wrong_password(const protocol::Login& login) {
  return {login.create ? "that name is taken" : "wrong name or password"};
}

protocol::Refused no_memory_to_hash() { return temporary_refusal("the server is short of memory; try again shortly"); }

protocol::Refused busy_hashing() {
  return temporary_refusal("the server is busy checking passwords; try again shortly");
}

protocol::Refused accounts_unreachable() {
  return temporary_refusal("the server cannot reach its accounts just now; try again later");
}

protocol::Refused server_full(uint32_t players) {
  return temporary_refusal(fmt::format("the server is full: its limit is {} players at once", players));
}

}  // namespace

Authenticator::Authenticator(AccountRegistry& registry, const Clock& clock, const AccountRules& rules,
                             const Limits& limits, SharedRates& shared_rates, const OtherGateways* other_gateways)
    : registry_(registry),
      other_gateways_(other_gateways),
      rules_(rules),
      limits_(limits),
      logins_(shared_rates, RateCharge::Rate::logins, clock, limits.logins_per_minute, std::chrono::minutes(1)),
      passwords_(shared_rates, RateCharge::Rate::passwords, clock, limits.passwords_per_minute,
                 std::chrono::minutes(1)),
      new_accounts_(shared_rates, RateCharge::Rate::new_accounts, clock, limits.new_accounts_per_hour,
                    std::chrono::hours(1)),
      guesses_(shared_rates, clock, limits.wrong_passwords_per_hour),
      hasher_(rules, limits.passwords_waiting) {}

void Authenticator::log_in(const RemoteAddress& remote, const protocol::Login& login, const Answer& answer) {
  if (const MaybeRefused refused = start_login(remote, login, answer)) answer(*refused);
}

MaybeRefused Authenticator::start_login(const RemoteAddress& remote, const protocol::Login& login,
                                        const Answer& answer) {
  if (!logins_.take(remote.limited_address())) {
    return temporary_refusal(
        fmt::format("too many logins from your address: the limit is {} a minute", limits_.logins_per_minute));
  }
  if (MaybeRefused refused = check_address(remote)) return refused;
  // Another gateway may have made the account a moment ago.
  if ((login.token.empty() || registry_.redeem_token(login.token) == nullptr) && !registry_.refresh())
    return accounts_unreachable();
  if (!registry_.vacate_reserved_players()) return accounts_unreachable();
  if (!login.token.empty()) {
    const Account* account = registry_.redeem_token(login.token);
    if (account == nullptr) return protocol::Refused{.reason = "the token is unknown or has expired", .expired = true};
    if (MaybeRefused refused = check_entry(remote, *account)) return refused;
    registry_.note_address(account->player, remote.limited_address());
    registry_.enter(account->player);
    answer(AuthenticatedPlayer{account->player, login.token});
    return std::nullopt;
  }
  if (login.name.empty()) {
    if (!login.password.empty()) return protocol::Refused{"a password needs a name"};
    return create_account(remote, login, "", answer);
  }
  if (const Account* known = registry_.named(login.name)) {
    return start_verifying(remote, login.password, *known, [this, remote, login, answer](const std::string& hash) {
      // The account may have been deleted, or its password reset, while this one was checked.
      const Account* account = registry_.named(login.name);
      if (account == nullptr || hash.empty() || hash != account->password_hash) return answer(wrong_password(login));
      if (const MaybeRefused refused = check_entry(remote, *account)) return answer(*refused);
      admit(remote, account->player, answer);
    });
  }
  if (!login.create) return wrong_password(login);
  if (MaybeRefused refused = check_sign_up(login)) return refused;
  return start_hash(remote, login.password, "", [this, remote, login, answer](const std::string& hash) {
    if (const MaybeRefused refused = hash.empty() ? no_memory_to_hash() : create_account(remote, login, hash, answer))
      answer(*refused);
  });
}

void Authenticator::register_guest(const RemoteAddress& remote, Player player, const protocol::Register& request,
                                   const OutcomeAnswer& answer) {
  const auto check_guest = [this, player, request]() -> MaybeRefused {
    const Account* account = registry_.find(player);
    if (account == nullptr || !account->is_guest()) return protocol::Refused{"only a guest can register"};
    return check_credentials(request.name, request.password);
  };
  const auto finish = [this, player, name = composed(request.name), address = remote.limited_address(), check_guest,
                       answer](const std::string& hash) {
    for (int tries = 0; tries < most_tries_to_claim && registry_.refresh(); ++tries) {
      if (const MaybeRefused refused = hash.empty() ? no_memory_to_hash() : check_guest()) return answer(refused);
      Account account = *registry_.find(player);
      account.name = name;
      account.password_hash = hash;
      if (!registry_.claim(account)) continue;
      registry_.update(std::move(account));
      registry_.note_address(player, address);
      return registry_.when_durable([answer] { answer(std::nullopt); });
    }
    answer(accounts_unreachable());
  };
  MaybeRefused refused = check_guest();
  if (!refused) refused = start_hash(remote, request.password, "", finish);
  if (refused) answer(refused);
}

void Authenticator::change_password(const RemoteAddress& remote, const AuthenticatedPlayer& asker,
                                    const protocol::ChangePassword& request, const OutcomeAnswer& answer) {
  const Account& account = *registry_.find(asker.player);
  if (account.is_guest()) return answer(protocol::Refused{"a guest has no password; register first"});
  const auto finish = [this, asker, old_hash = account.password_hash, answer](const std::string& hash) {
    if (const MaybeRefused refused = hash.empty() ? no_memory_to_hash() : replace_hash(asker, old_hash, hash))
      return answer(refused);
    log_event(LogLevel::info, "password changed", {{"player", asker.player}});
    registry_.when_durable([answer] { answer(std::nullopt); });
  };
  const auto checked = [this, password = request.new_password, finish, answer](const std::string& hash) {
    if (hash.empty()) return answer(protocol::Refused{"wrong password"});
    if (!hasher_.submit(password, "", finish)) answer(busy_hashing());
  };
  MaybeRefused refused = check_new_password(request.new_password);
  if (!refused) refused = start_verifying(remote, request.password, account, checked);
  if (refused) answer(refused);
}

MaybeRefused Authenticator::replace_hash(const AuthenticatedPlayer& asker, const std::string& old_hash,
                                         const std::string& new_hash) {
  for (int tries = 0; tries < most_tries_to_claim && registry_.refresh(); ++tries) {
    const Account* account = registry_.find(asker.player);
    if (account == nullptr || account->password_hash != old_hash)
      return protocol::Refused{"the password has just been changed by someone else"};
    if (registry_.change_password(asker.player, new_hash, asker.token)) return std::nullopt;
  }
  return accounts_unreachable();
}

MaybeRefused Authenticator::start_hash(const RemoteAddress& remote, const std::string& password,
                                       const std::string& known_hash, PasswordHasher::Done done) {
  if (MaybeRefused refused = check_writable()) return refused;
  if (!passwords_.take(remote.limited_address())) {
    return temporary_refusal(
        fmt::format("too many passwords from your address: the limit is {} a minute", limits_.passwords_per_minute));
  }
  if (hasher_.submit(password, known_hash, std::move(done))) return std::nullopt;
  return busy_hashing();
}

MaybeRefused Authenticator::start_verifying(const RemoteAddress& remote, const std::string& password,
                                            const Account& account, const PasswordHasher::Done& done) {
  const PasswordGuesses::Guesser guesser(account, remote.limited_address());
  if (!guesses_.allows(guesser)) {
    return temporary_refusal(
        fmt::format("too many wrong passwords for this account: the limit is {} an hour, and a tenth of "
                    "that from one network; try later, or from where you have played before",
                    limits_.wrong_passwords_per_hour));
  }
  MaybeRefused refused =
      start_hash(remote, password, account.password_hash, [this, guesser, done](const std::string& hash) {
        if (!hash.empty()) guesses_.refund(guesser);
        done(hash);
      });
  if (!refused) guesses_.charge(guesser);
  return refused;
}

MaybeRefused Authenticator::check_writable() const {
  if (registry_.write_error().empty()) return std::nullopt;
  return temporary_refusal("the server cannot save accounts just now; try again later");
}

bool Authenticator::is_full() const {
  size_t online = registry_.players_online();
  if (other_gateways_ != nullptr && online + other_gateways_->players_elsewhere_at_most() >= limits_.players_online) {
    for (const Player player : other_gateways_->players_elsewhere())
      online += registry_.connections_of(player) == 0 ? 1 : 0;
  }
  return online >= limits_.players_online;
}

MaybeRefused Authenticator::check_sign_up(const protocol::Login& login) const {
  if (rules_.sign_up == SignUp::closed) return protocol::Refused{"sign-up is closed; log in with an existing account"};
  if (login.name.empty() && !rules_.guests)
    return protocol::Refused{"this server takes no guests; log in or create an account"};
  if (rules_.sign_up == SignUp::invite && !registry_.has_invite(login.invite)) {
    return protocol::Refused{login.invite.empty() ? "new players need an invite code"
                                                  : "the invite code is unknown or used"};
  }
  if (is_full()) return server_full(limits_.players_online);
  return login.name.empty() ? check_writable() : check_credentials(login.name, login.password);
}

MaybeRefused Authenticator::check_credentials(const std::string& name, const std::string& password) const {
  if (auto fault = fault_in_name(name)) return protocol::Refused{std::move(*fault)};
  if (registry_.names().contains(name)) return protocol::Refused{"that name is taken"};
  if (registry_.names().has_look_alike(name)) return protocol::Refused{"that name looks too like one that is taken"};
  return check_new_password(password);
}

MaybeRefused Authenticator::check_new_password(const std::string& password) const {
  const auto begins_a_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  if (std::ranges::count_if(composed(password), begins_a_character) >= rules_.shortest_password) return std::nullopt;
  return protocol::Refused{fmt::format("a password needs at least {} characters", rules_.shortest_password)};
}

MaybeRefused Authenticator::check_address(const RemoteAddress& remote) const {
  if (auto notice = registry_.network_bans().notice_for(remote.address)) return protocol::Refused{std::move(*notice)};
  return std::nullopt;
}

MaybeRefused Authenticator::check_entry(const RemoteAddress& remote, const Account& account) const {
  if (MaybeRefused refused = check_address(remote)) return refused;
  if (account.banned) return protocol::Refused{account.ban_notice()};
  if (!is_connected(account.player, registry_, other_gateways_) && is_full()) {
    return server_full(limits_.players_online);
  }
  return std::nullopt;
}

MaybeRefused Authenticator::create_account(const RemoteAddress& remote, const protocol::Login& login,
                                           const std::string& hash, const Answer& answer) {
  if (MaybeRefused refused = check_sign_up(login)) return refused;
  if (!new_accounts_.take(remote.limited_address())) {
    return temporary_refusal(
        fmt::format("too many new players from your address: the limit is {} an hour", limits_.new_accounts_per_hour));
  }
  for (int tries = 0; tries < most_tries_to_claim && registry_.refresh(); ++tries) {
    if (MaybeRefused refused = check_sign_up(login)) return refused;
    if (!registry_.has_room(limits_.accounts))
      return protocol::Refused{fmt::format("the world is full: its limit is {} accounts", limits_.accounts)};
    if (const auto limit = registry_.origins().limit_met(remote.limited_address())) {
      return protocol::Refused{
          fmt::format("too many accounts were made from your network, {}: the limit is {}", limit->range, limit->most)};
    }
    const std::string invite = rules_.sign_up == SignUp::invite ? login.invite : "";
    if (const Account* account =
            registry_.create_account(composed(login.name), hash, limits_.accounts, invite, remote.limited_address())) {
      admit(remote, account->player, answer);
      return std::nullopt;
    }
  }
  return accounts_unreachable();
}

void Authenticator::admit(const RemoteAddress& remote, Player player, const Answer& answer) {
  registry_.enter(player);
  registry_.note_address(player, remote.limited_address());
  registry_.when_durable([this, remote, player, answer, token = registry_.issue_token(player)] {
    // An operator may have acted while the disk worked.
    const Account* account = registry_.redeem_token(token);
    const MaybeRefused refused = account == nullptr ? temporary_refusal("the account has just changed; try again")
                                                    : check_entry(remote, *account);
    if (!refused) return answer(AuthenticatedPlayer{player, token});
    registry_.leave(player);
    answer(*refused);
  });
}

void Authenticator::deliver() {
  hasher_.deliver();
  registry_.deliver();
}

}  // namespace myriad
