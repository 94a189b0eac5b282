#include "server/accounts/account_registry.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/logging.h"
#include "base/text.h"
#include "net/address/address.h"
#include "server/accounts/names.h"
#include "server/accounts/secrets.h"
#include "sim/game/scripted_players.h"

namespace myriad {
namespace {

constexpr size_t token_bytes = 24;
constexpr size_t invite_bytes = 10;

// Codes are typed or pasted by people.
std::string invite_digest(std::string_view code) { return digest_of(lower_case(trimmed(code))); }

}  // namespace

AccountRegistry::AccountRegistry(const Simulation& world, const Clock& clock, const AccountRules& rules,
                                 const std::filesystem::path& file, AccountStore* shared, const Limits& limits)
    : seats_(world.charter().seats),
      reserved_(world),
      clock_(clock),
      file_(shared != nullptr ? "" : file),
      store_(shared != nullptr ? *shared : file_),
      origins_(std::min(limits.accounts_per_address, std::max(limits.accounts / 2, 1U)), limits.accounts),
      tokens_(clock, std::chrono::days(rules.token_days)) {
  AccountRecords records = store_.take_records();
  // The world may be newer than the file, if that was lost or restored. Nobody may inherit a stranger's army.
  last_player_ = std::max(records.last_player, highest_player_in(world));
  for (Account& account : records.accounts) index_account(std::move(account));
  for (const Token& token : records.tokens) apply(token);
  invites_.insert(records.invites.begin(), records.invites.end());
  const auto listed = std::span(records.audit_log).last(std::min(records.audit_log.size(), audit_entries_listed));
  audit_log_.assign(listed.begin(), listed.end());
  for (Player seat = 1; seat <= seats_.open; ++seat) update_seat_availability(seat);
  for (const NetworkBan& ban : records.network_bans) apply(ban);
  apply(UptimeReached{records.uptime});
  // The file may next be served without the world.
  if (shared == nullptr && last_player_ > records.last_player) commit_change(NumberTaken{last_player_});
  vacate_reserved_players();
}

bool AccountRegistry::vacate_reserved_players() {
  const std::vector<AccountChange> changes = renumbering(accounts_, tokens_.all(), reserved_, last_player_);
  if (changes.empty()) return true;
  if (!store_.claim(changes)) return false;
  const Player last_before = last_player_;
  for (const AccountChange& change : changes) commit_change(change);
  for (const auto& [player, account] : std::ranges::subrange(accounts_.upper_bound(last_before), accounts_.end())) {
    log_event(LogLevel::warning, "account renumbered, since its number is a player of the scenario",
              {{"name", display_name(player)}, {"was", account.former_player}, {"player", player}});
    audit(fmt::format("the server renumbered player {} to {}", account.former_player, player));
  }
  return true;
}

const Account* AccountRegistry::find(Player player) const {
  const auto found = accounts_.find(player);
  return found == accounts_.end() ? nullptr : &found->second;
}

std::string AccountRegistry::display_name(Player player) const {
  const Account* account = find(player);
  if (account != nullptr && !account->is_guest()) return account->name;
  if (player == world_builder) return std::string(builder_title);
  const std::string_view title = account != nullptr               ? guest_title
                                 : player != 0 && is_seat(player) ? computer_title
                                                                  : unknown_player_title;
  return fmt::format("{} {}", title, player);
}

Player AccountRegistry::next_player(size_t most_accounts) const {
  if (!unused_seats_.empty()) return *unused_seats_.begin();
  const auto abandoned = std::ranges::find_if_not(abandoned_seats_, [this](Player seat) { return is_in_use(seat); });
  if (abandoned != abandoned_seats_.end()) return *abandoned;
  return accounts_.size() < most_accounts && last_player_ + 1 < world_builder ? last_player_ + 1 : 0;
}

const Account* AccountRegistry::create_account(std::string name, std::string password_hash, size_t most_accounts,
                                               std::string_view invite, const std::string& address) {
  const Player player = next_player(most_accounts);
  std::vector<AccountChange> changes = {Account{.player = player,
                                                .name = std::move(name),
                                                .password_hash = std::move(password_hash),
                                                .origin = net::network_of(address)}};
  if (player > last_player_) changes.emplace_back(NumberTaken{player});
  if (!invite.empty()) changes.emplace_back(InviteSpent{invite_digest(invite)});
  for (const std::string& digest : tokens_.digests_of(player)) changes.emplace_back(TokenErased{digest});
  if (player == 0 || !store_.claim(changes)) return nullptr;
  for (AccountChange& change : changes) commit_change(std::move(change));
  return find(player);
}

void AccountRegistry::update(Account account) { commit_change(std::move(account)); }

void AccountRegistry::note_address(Player player, const std::string& address) {
  const std::string network = net::network_of(address);
  const Account& known = accounts_.at(player);
  if (network.empty() || known.is_guest() || (!known.addresses.empty() && known.addresses.front() == network)) return;
  Account account = known;
  std::erase(account.addresses, network);
  account.addresses.insert(account.addresses.begin(), network);
  account.addresses.resize(std::min(account.addresses.size(), most_addresses_per_player));
  update(std::move(account));
}

bool AccountRegistry::change_password(Player player, std::string password_hash, std::string_view kept_token) {
  Account account = accounts_.at(player);
  account.password_hash = std::move(password_hash);
  std::vector<AccountChange> changes = {std::move(account)};
  const std::string kept = digest_of(kept_token);
  for (const std::string& digest : tokens_.digests_of(player)) {
    if (digest != kept) changes.emplace_back(TokenErased{digest});
  }
  if (!store_.claim(changes)) return false;
  for (AccountChange& change : changes) {
    if (const auto* revoked = std::get_if<TokenErased>(&change)) on_revoked(player, revoked->digest);
    commit_change(std::move(change));
  }
  return true;
}

void AccountRegistry::commit_change(AccountChange change) {
  store_.note(change);
  apply(std::move(change));
}

void AccountRegistry::apply(AccountChange change) {
  if (auto* account = std::get_if<Account>(&change)) {
    index_account(std::move(*account));
  } else if (const auto* token = std::get_if<Token>(&change)) {
    tokens_.put(*token);
  } else if (auto* entry = std::get_if<AuditEntry>(&change)) {
    if (audit_log_.size() == audit_entries_listed) audit_log_.pop_front();
    audit_log_.push_back(std::move(*entry));
  } else if (const auto* issued = std::get_if<InviteIssued>(&change)) {
    invites_.insert(issued->digest);
  } else if (const auto* spent = std::get_if<InviteSpent>(&change)) {
    invites_.erase(spent->digest);
  } else if (const auto* revoked = std::get_if<TokenErased>(&change)) {
    tokens_.erase(revoked->digest);
  } else if (const auto* erased = std::get_if<AccountErased>(&change)) {
    unindex_account(erased->player);
    update_seat_availability(erased->player);
  } else if (const auto* taken = std::get_if<NumberTaken>(&change)) {
    last_player_ = std::max(last_player_, taken->player);
  } else if (auto* ban = std::get_if<NetworkBan>(&change)) {
    network_bans_.add(ban->range, std::move(ban->reason));
    on_network_banned();
  } else if (const auto* lifted = std::get_if<NetworkUnbanned>(&change)) {
    network_bans_.remove(lifted->range);
  } else if (const auto* reached = std::get_if<UptimeReached>(&change)) {
    tokens_.reach(*reached);
  }
}

void AccountRegistry::apply_remote_changes() {
  for (AccountChange& change : store_.take_news()) {
    if (const auto* account = std::get_if<Account>(&change); account != nullptr && account->banned)
      on_locked_out(account->player, account->ban_notice());
    if (const auto* erased = std::get_if<AccountErased>(&change))
      on_locked_out(erased->player, "this account has been deleted");
    if (const auto* revoked = std::get_if<TokenErased>(&change)) {
      if (const Token* token = tokens_.find(revoked->digest)) on_revoked(token->player, token->digest);
    }
    apply(std::move(change));
  }
}

bool AccountRegistry::refresh() {
  store_.commit();
  const bool current = store_.refresh();
  apply_remote_changes();
  return current;
}

void AccountRegistry::index_account(Account account) {
  const Player player = account.player;
  if (const Account* known = find(player);
      known == nullptr || known->name != account.name || known->origin != account.origin) {
    unindex_account(player);
    if (!account.is_guest()) names_.add(account.name, player);
    origins_.add(account.origin);
  }
  accounts_[player] = std::move(account);
  update_seat_availability(player);
}

void AccountRegistry::unindex_account(Player player) {
  const auto gone = accounts_.extract(player);
  if (!gone) return;
  if (!gone.mapped().is_guest()) names_.remove(gone.mapped().name, player);
  origins_.remove(gone.mapped().origin);
}

void AccountRegistry::erase(Player player) {
  revoke_tokens(player);
  commit_change(AccountErased{player});
}

void AccountRegistry::update_seat_availability(Player player) {
  if (player > seats_.open) return;
  unused_seats_.erase(player);
  abandoned_seats_.erase(player);
  const Account* account = find(player);
  if (connections_.contains(player)) return;
  if (account == nullptr) {
    unused_seats_.insert(player);
  } else if (account->is_guest() && !account->banned) {
    abandoned_seats_.insert(player);
  }
}

std::string AccountRegistry::issue_token(Player player) {
  if (const std::vector<std::string> held = tokens_.digests_of(player); held.size() >= most_tokens_per_player) {
    // A connection that outlived its token would outlive a change of password too.
    on_revoked(player, held.front());
    erase_token(held.front());
  }
  std::string secret = random_secret(token_bytes);
  commit_change(tokens_.used_now(digest_of(secret), player));
  return secret;
}

const Account* AccountRegistry::redeem_token(std::string_view token) {
  const Token* held = tokens_.find(digest_of(token));
  if (held == nullptr || tokens_.has_expired(*held)) return nullptr;
  const Player player = held->player;
  if (std::optional<Token> renewed = tokens_.renewal_of(*held)) commit_change(std::move(*renewed));
  return find(player);
}

void AccountRegistry::erase_token(const std::string& digest) {
  if (tokens_.find(digest) != nullptr) commit_change(TokenErased{digest});
}

void AccountRegistry::revoke_token(std::string_view token) { erase_token(digest_of(token)); }

void AccountRegistry::revoke_tokens(Player player) {
  for (const std::string& digest : tokens_.digests_of(player)) erase_token(digest);
}

void AccountRegistry::sweep() {
  if (const std::optional<UptimeReached> uptime = tokens_.uptime_to_store()) commit_change(*uptime);
  std::vector<std::string> expired;
  for (const auto& [digest, token] : tokens_.all()) {
    if (tokens_.has_expired(token) && !is_in_use(token.player)) expired.push_back(digest);
  }
  for (const std::string& digest : expired) erase_token(digest);
  std::vector<Player> locked_out;
  for (const auto& [player, account] : accounts_) {
    if (account.is_guest() && !is_in_use(player) && tokens_.digests_of(player).empty()) locked_out.push_back(player);
  }
  for (const Player player : locked_out) erase(player);
}

std::string AccountRegistry::issue_invite() {
  std::string code = random_secret(invite_bytes);
  commit_change(InviteIssued{invite_digest(code)});
  return code;
}

bool AccountRegistry::has_invite(std::string_view code) const { return invites_.contains(invite_digest(code)); }

void AccountRegistry::audit(std::string action) {
  commit_change(AuditEntry{clock_.calendar().count(), std::move(action)});
}

void AccountRegistry::enter(Player player) {
  ++connections_[player];
  update_seat_availability(player);
}

void AccountRegistry::leave(Player player) {
  if (--connections_.at(player) == 0) connections_.erase(player);
  update_seat_availability(player);
}

uint32_t AccountRegistry::connections_of(Player player) const {
  const auto found = connections_.find(player);
  return found == connections_.end() ? 0 : found->second;
}

void AccountRegistry::when_durable(std::function<void()> done) {
  awaiting_disk_.emplace_back(store_.changes(), std::move(done));
}

void AccountRegistry::deliver() {
  store_.commit();
  apply_remote_changes();
  while (!awaiting_disk_.empty() && awaiting_disk_.front().first <= store_.durable_changes()) {
    const std::function<void()> done = std::move(awaiting_disk_.front().second);
    awaiting_disk_.pop_front();
    done();
  }
}

}  // namespace myriad
