#include "cluster/gateway/shared_accounts.h"

namespace myriad::cluster {
namespace {

class Unreachable : public std::exception {};

// An announcement may be lost.
constexpr Clock::Time time_between_refreshes = std::chrono::seconds(5);
// Each try that fails holds the gateway up.
constexpr Clock::Time time_between_attempts = std::chrono::milliseconds(1500);
// From a login on another gateway until the plans say so, with room for a pause of the world.
constexpr Clock::Time time_to_arrive = std::chrono::seconds(20);
constexpr int most_tries_to_write = 8;

}  // namespace

SharedAccounts::SharedAccounts(const RoleContext& context, AccountState state, Member self,
                               std::function<void()> announce, std::function<bool(Player)> is_connected_elsewhere)
    : context_(context),
      durable_log_(context.link, [] { throw Unreachable(); }),
      state_(std::move(state)),
      self_(self),
      announce_(std::move(announce)),
      is_connected_elsewhere_(std::move(is_connected_elsewhere)) {}

bool SharedAccounts::attempt(const std::function<void()>& work) {
  if (has_missed_entries_ || context_.clock.now() < next_attempt_at_) return false;
  try {
    work();
    is_cut_off_ = false;
  } catch (const Unreachable&) {
    is_cut_off_ = true;
    next_attempt_at_ = context_.clock.now() + time_between_attempts;
  }
  return !is_cut_off_ && !has_missed_entries_;
}

// What waits to be written here was made without knowing of theirs, and must not undo it.
void SharedAccounts::merge_pending_with(const AccountChange& theirs) {
  const auto* changed = std::get_if<Account>(&theirs);
  const auto* erased = std::get_if<AccountErased>(&theirs);
  const auto* revoked = std::get_if<TokenErased>(&theirs);
  for (AccountChange& ours : unwritten_) {
    auto* account = std::get_if<Account>(&ours);
    const auto* token = std::get_if<Token>(&ours);
    if (account != nullptr && changed != nullptr && account->player == changed->player) {
      const Account before = state_.account_of(changed->player);
      const auto merge = [&](auto... field) {
        ((changed->*field != before.*field ? void(account->*field = changed->*field) : void()), ...);
      };
      merge(&Account::name, &Account::password_hash, &Account::muted, &Account::banned, &Account::ban_reason,
            &Account::blocked, &Account::reputation, &Account::origin, &Account::addresses, &Account::former_player);
    }
    if ((account != nullptr && erased != nullptr && account->player == erased->player) ||
        (token != nullptr && revoked != nullptr && token->digest == revoked->digest))
      ours = theirs;
    // A login by the old password must not outlast its change.
    if (token != nullptr && changed != nullptr && token->player == changed->player &&
        !state_.has_token(token->digest)) {
      const std::string before = state_.account_of(changed->player).password_hash;
      if (!before.empty() && before != changed->password_hash) ours = TokenErased{token->digest};
    }
  }
}

void SharedAccounts::apply_entry(const AccountEntry& entry, LogPosition at) {
  if (entry.author != self_)
    std::ranges::for_each(entry.changes, [this](const auto& change) { merge_pending_with(change); });
  state_.apply(entry, at);
  for (const AccountChange& change : entry.changes) {
    // Its own come back too, since an earlier one of another's may have overwritten them.
    if (entry.author != self_ || !std::holds_alternative<AuditEntry>(change)) news_.push_back(change);
    if (entry.author == self_) continue;
    if (const auto* account = std::get_if<Account>(&change))
      touched_elsewhere_at_[account->player] = context_.clock.now();
    if (const auto* token = std::get_if<Token>(&change)) touched_elsewhere_at_[token->player] = context_.clock.now();
  }
}

bool SharedAccounts::refresh() {
  return attempt([this] {
    while (!has_missed_entries_) {
      const LogResult next = durable_log_.first_after(logs::account_changes, state_.position());
      if (!next.ok()) break;
      const AccountEntry entry = AccountEntry::read(next.bytes);
      has_missed_entries_ = entry.serial != state_.serial() + 1;
      if (!has_missed_entries_) apply_entry(entry, next.at);
    }
    refresh_due_at_ = context_.clock.now() + time_between_refreshes;
  });
}

bool SharedAccounts::claim(const std::vector<AccountChange>& changes) {
  const AccountEntry entry = {.serial = state_.serial() + 1, .author = self_, .changes = changes};
  std::optional<LogPosition> written;
  attempt([&] { written = durable_log_.append_after(logs::account_changes, entry.write(), state_.position()); });
  if (!written) return false;
  apply_entry(entry, *written);
  announce_();
  if (state_.is_due_for_saving()) attempt([this] { state_.save(durable_log_); });
  return true;
}

void SharedAccounts::commit() {
  if (const Clock::Time now = context_.clock.now(); now >= refresh_due_at_ && refresh())
    std::erase_if(touched_elsewhere_at_, [now](const auto& entry) { return now - entry.second > time_to_arrive; });
  for (int tries = 0; !unwritten_.empty() && tries < most_tries_to_write; ++tries) {
    if (claim(unwritten_)) {
      written_ += std::exchange(unwritten_, {}).size();
    } else if (!refresh()) {
      return;
    }
  }
}

bool SharedAccounts::is_in_use_elsewhere(Player player) const {
  return touched_elsewhere_at_.contains(player) || is_connected_elsewhere_(player);
}

}  // namespace myriad::cluster
