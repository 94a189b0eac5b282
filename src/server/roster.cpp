#include "server/roster.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "import/text.h"
#include "server/secrets.h"
#include "sim/script.h"

namespace myriad {
namespace {

constexpr size_t token_bytes = 24;
constexpr size_t invite_bytes = 10;
// A token is renewed at most this often, so that reconnecting costs no write.
constexpr int64_t renewal_seconds = 3600;

// Codes are typed or pasted by people.
std::string invite_digest(std::string_view code) { return digest_of(lower_case(trimmed(code))); }

auto tokens_of(const std::set<std::pair<Player, std::string>>& tokens, Player player) {
  return std::ranges::subrange(tokens.lower_bound({player, ""}), tokens.lower_bound({player + 1, ""}));
}

}  // namespace

Roster::Roster(const World& world, const Clock& clock, const AccountRules& rules, const std::filesystem::path& file,
               AccountStore* shared)
    : seats_(world.charter().seats),
      clock_(clock),
      token_life_(std::chrono::days(rules.token_days)),
      file_(shared != nullptr ? "" : file),
      store_(shared != nullptr ? *shared : file_) {
  AccountRecords records = store_.take_records();
  last_player_ = std::max(records.last_player, seats_.scripted);
  // The world may be newer than the file, if that was lost or restored. Nobody may inherit a stranger's army.
  const auto& services = world.backstage().services;
  if (const auto builders = services.lower_bound(service_id(0, world_builder)); builders != services.begin())
    last_player_ = std::max(last_player_, player_of(std::prev(builders)->first));
  for (Account& account : records.accounts) remember(std::move(account));
  for (const Token& token : records.tokens) apply(token);
  invites_.insert(records.invites.begin(), records.invites.end());
  audit_log_.assign(records.audit_log.begin(), records.audit_log.end());
  for (Player seat = 1; seat <= seats_.open; ++seat) review_seat(seat);
}

const Account* Roster::find(Player player) const {
  const auto found = accounts_.find(player);
  return found == accounts_.end() ? nullptr : &found->second;
}

const Account* Roster::named(std::string_view name) const {
  const auto found = names_.find(lower_case(name));
  return found == names_.end() ? nullptr : find(found->second);
}

std::string Roster::title_of(Player player) const {
  const Account* account = find(player);
  if (account != nullptr && !account->is_guest()) return account->name;
  if (player == world_builder) return "The wilds";
  const char* sort = account != nullptr ? "Guest " : player != 0 && is_seat(player) ? "Computer " : "Player ";
  return sort + std::to_string(player);
}

Player Roster::next_player(size_t most_accounts) const {
  if (!unused_seats_.empty()) return *unused_seats_.begin();
  const auto abandoned = std::ranges::find_if_not(abandoned_seats_, [this](Player seat) { return is_in_use(seat); });
  if (abandoned != abandoned_seats_.end()) return *abandoned;
  return accounts_.size() < most_accounts && last_player_ + 1 < world_builder ? last_player_ + 1 : 0;
}

const Account* Roster::enrol(std::string name, std::string password_hash, size_t most_accounts,
                             std::string_view invite) {
  const Player player = next_player(most_accounts);
  std::vector<AccountChange> changes = {
      Account{.player = player, .name = std::move(name), .password_hash = std::move(password_hash)}};
  if (player > last_player_) changes.emplace_back(NumberTaken{player});
  if (!invite.empty()) changes.emplace_back(InviteSpent{invite_digest(invite)});
  for (const auto& held : tokens_of(tokens_by_player_, player)) changes.emplace_back(TokenErased{held.second});
  if (player == 0 || !store_.claim(changes)) return nullptr;
  for (AccountChange& change : changes) make(std::move(change));
  return find(player);
}

void Roster::update(Account account) { make(std::move(account)); }

bool Roster::change_password(Player player, std::string password_hash, std::string_view kept_token) {
  Account account = accounts_.at(player);
  account.password_hash = std::move(password_hash);
  std::vector<AccountChange> changes = {std::move(account)};
  const std::string kept = digest_of(kept_token);
  for (const auto& held : tokens_of(tokens_by_player_, player)) {
    if (held.second != kept) changes.emplace_back(TokenErased{held.second});
  }
  if (!store_.claim(changes)) return false;
  for (AccountChange& change : changes) {
    if (const auto* revoked = std::get_if<TokenErased>(&change)) on_revoked(player, revoked->digest);
    make(std::move(change));
  }
  return true;
}

void Roster::make(AccountChange change) {
  store_.note(change);
  apply(std::move(change));
}

void Roster::apply(AccountChange change) {
  if (auto* account = std::get_if<Account>(&change)) {
    remember(std::move(*account));
  } else if (const auto* token = std::get_if<Token>(&change)) {
    tokens_[token->digest] = *token;
    tokens_by_player_.emplace(token->player, token->digest);
  } else if (auto* entry = std::get_if<AuditEntry>(&change)) {
    if (audit_log_.size() == AccountStore::audit_entries_read) audit_log_.pop_front();
    audit_log_.push_back(std::move(*entry));
  } else if (const auto* issued = std::get_if<InviteIssued>(&change)) {
    invites_.insert(issued->digest);
  } else if (const auto* spent = std::get_if<InviteSpent>(&change)) {
    invites_.erase(spent->digest);
  } else if (const auto* revoked = std::get_if<TokenErased>(&change)) {
    if (const auto held = tokens_.extract(revoked->digest)) tokens_by_player_.erase({held.mapped().player, held.key()});
  } else if (const auto* erased = std::get_if<AccountErased>(&change)) {
    if (const auto gone = accounts_.extract(erased->player)) names_.erase(lower_case(gone.mapped().name));
    review_seat(erased->player);
  } else if (const auto* taken = std::get_if<NumberTaken>(&change)) {
    last_player_ = std::max(last_player_, taken->player);
  }
}

void Roster::hear_news() {
  for (AccountChange& change : store_.take_news()) {
    if (const auto* account = std::get_if<Account>(&change); account != nullptr && account->banned)
      on_shut_out(account->player, account->ban_notice());
    if (const auto* erased = std::get_if<AccountErased>(&change))
      on_shut_out(erased->player, "this account has been deleted");
    if (const auto* revoked = std::get_if<TokenErased>(&change);
        revoked != nullptr && tokens_.contains(revoked->digest))
      on_revoked(tokens_.at(revoked->digest).player, revoked->digest);
    apply(std::move(change));
  }
}

bool Roster::refresh() {
  store_.commit();
  const bool current = store_.refresh();
  hear_news();
  return current;
}

void Roster::remember(Account account) {
  const Player player = account.player;
  if (!account.is_guest()) names_[lower_case(account.name)] = player;
  accounts_[player] = std::move(account);
  review_seat(player);
}

void Roster::erase(Player player) {
  revoke_tokens(player);
  make(AccountErased{player});
}

void Roster::review_seat(Player player) {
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

int64_t Roster::expiry_from_now() const { return (clock_.calendar() + token_life_).count(); }

std::string Roster::issue_token(Player player) {
  const auto held = tokens_of(tokens_by_player_, player);
  if (static_cast<size_t>(std::ranges::distance(held)) >= most_tokens_per_player) {
    const auto expiry = [this](const auto& entry) { return tokens_.at(entry.second).expires_at; };
    forget_token(std::ranges::min(held, {}, expiry).second);
  }
  std::string secret = random_secret(token_bytes);
  make(Token{digest_of(secret), player, expiry_from_now()});
  return secret;
}

const Account* Roster::redeem_token(std::string_view token) {
  const auto found = tokens_.find(digest_of(token));
  if (found == tokens_.end() || found->second.expires_at <= clock_.calendar().count()) return nullptr;
  if (std::abs(expiry_from_now() - found->second.expires_at) >= renewal_seconds) {
    found->second.expires_at = expiry_from_now();
    store_.note(found->second);
  }
  return find(found->second.player);
}

void Roster::forget_token(const std::string& digest) {
  if (tokens_.contains(digest)) make(TokenErased{digest});
}

void Roster::revoke_token(std::string_view token) { forget_token(digest_of(token)); }

void Roster::revoke_tokens(Player player) {
  while (!tokens_of(tokens_by_player_, player).empty())
    forget_token(tokens_of(tokens_by_player_, player).front().second);
}

void Roster::sweep() {
  const int64_t now = clock_.calendar().count();
  std::vector<std::string> expired;
  for (const auto& [digest, token] : tokens_) {
    if (token.expires_at <= now && !is_in_use(token.player)) expired.push_back(digest);
  }
  for (const std::string& digest : expired) forget_token(digest);
  std::vector<Player> locked_out;
  for (const auto& [player, account] : accounts_) {
    if (account.is_guest() && !is_in_use(player) && tokens_of(tokens_by_player_, player).empty())
      locked_out.push_back(player);
  }
  for (const Player player : locked_out) erase(player);
}

std::string Roster::issue_invite() {
  std::string code = random_secret(invite_bytes);
  make(InviteIssued{invite_digest(code)});
  return code;
}

bool Roster::has_invite(std::string_view code) const { return invites_.contains(invite_digest(code)); }

void Roster::audit(std::string action) { make(AuditEntry{clock_.calendar().count(), std::move(action)}); }

void Roster::enter(Player player) {
  ++connections_[player];
  review_seat(player);
}

void Roster::leave(Player player) {
  if (--connections_.at(player) == 0) connections_.erase(player);
  review_seat(player);
}

uint32_t Roster::connections_of(Player player) const {
  const auto found = connections_.find(player);
  return found == connections_.end() ? 0 : found->second;
}

void Roster::when_durable(std::function<void()> done) {
  awaiting_disk_.emplace_back(store_.changes(), std::move(done));
}

void Roster::deliver() {
  store_.commit();
  hear_news();
  while (!awaiting_disk_.empty() && awaiting_disk_.front().first <= store_.durable_changes()) {
    const std::function<void()> done = std::move(awaiting_disk_.front().second);
    awaiting_disk_.pop_front();
    done();
  }
}

}  // namespace myriad
