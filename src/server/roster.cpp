#include "server/roster.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "import/text.h"
#include "server/secrets.h"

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

Roster::Roster(const World& world, const Clock& clock, const AccountRules& rules, const std::filesystem::path& file)
    : seats_(world.charter().seats), clock_(clock), token_life_(std::chrono::days(rules.token_days)), file_(file) {
  AccountRecords records = file_.take_records();
  last_player_ = std::max(records.last_player, seats_.scripted);
  // The world may be newer than the file, if that was lost or restored. Nobody may inherit a stranger's army.
  if (const auto& services = world.backstage().services; !services.empty()) {
    last_player_ = std::max(last_player_, player_of(services.rbegin()->first));
  }
  for (Account& account : records.accounts) remember(std::move(account));
  for (const Token& token : records.tokens) remember(token);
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
  const char* sort = account != nullptr ? "Guest " : player != 0 && is_seat(player) ? "Computer " : "Player ";
  return sort + std::to_string(player);
}

const Account* Roster::enrol(std::string name, std::string password_hash, size_t most_accounts) {
  Player player = 0;
  if (!unused_seats_.empty() || !abandoned_seats_.empty()) {
    player = *(unused_seats_.empty() ? abandoned_seats_ : unused_seats_).begin();
    revoke_tokens(player);
  } else if (accounts_.size() < most_accounts && last_player_ < last_player) {
    player = ++last_player_;
    file_.set_last_player(player);
  } else {
    return nullptr;
  }
  update({.player = player, .name = std::move(name), .password_hash = std::move(password_hash)});
  return find(player);
}

void Roster::update(Account account) {
  file_.put(account);
  remember(std::move(account));
}

void Roster::remember(Account account) {
  const Player player = account.player;
  if (!account.is_guest()) names_[lower_case(account.name)] = player;
  accounts_[player] = std::move(account);
  review_seat(player);
}

void Roster::erase(Player player) {
  revoke_tokens(player);
  names_.erase(lower_case(accounts_.at(player).name));
  accounts_.erase(player);
  file_.erase_account(player);
  review_seat(player);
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
  const Token token = {digest_of(secret), player, expiry_from_now()};
  file_.put(token);
  remember(token);
  return secret;
}

void Roster::remember(const Token& token) {
  tokens_[token.digest] = token;
  tokens_by_player_.emplace(token.player, token.digest);
}

const Account* Roster::redeem_token(std::string_view token) {
  const auto found = tokens_.find(digest_of(token));
  if (found == tokens_.end() || found->second.expires_at <= clock_.calendar().count()) return nullptr;
  if (std::abs(expiry_from_now() - found->second.expires_at) >= renewal_seconds) {
    found->second.expires_at = expiry_from_now();
    file_.put(found->second);
  }
  return find(found->second.player);
}

void Roster::forget_token(const std::string& digest) {
  const auto token = tokens_.extract(digest);
  if (token.empty()) return;
  file_.erase_token(token.key());
  tokens_by_player_.erase({token.mapped().player, token.key()});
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
    if (token.expires_at <= now && !connections_.contains(token.player)) expired.push_back(digest);
  }
  for (const std::string& digest : expired) forget_token(digest);
  std::vector<Player> locked_out;
  for (const auto& [player, account] : accounts_) {
    if (account.is_guest() && !connections_.contains(player) && tokens_of(tokens_by_player_, player).empty())
      locked_out.push_back(player);
  }
  for (const Player player : locked_out) erase(player);
}

std::string Roster::issue_invite() {
  std::string code = random_secret(invite_bytes);
  file_.put_invite(*invites_.insert(invite_digest(code)).first);
  return code;
}

bool Roster::has_invite(std::string_view code) const { return invites_.contains(invite_digest(code)); }

void Roster::spend_invite(std::string_view code) {
  if (const auto invite = invites_.extract(invite_digest(code))) file_.erase_invite(invite.value());
}

void Roster::audit(std::string action) {
  if (audit_log_.size() == AccountFile::audit_entries_read) audit_log_.pop_front();
  audit_log_.push_back({clock_.calendar().count(), std::move(action)});
  file_.put(audit_log_.back());
}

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

void Roster::when_durable(std::function<void()> done) { awaiting_disk_.emplace_back(file_.changes(), std::move(done)); }

void Roster::deliver() {
  file_.commit();
  while (!awaiting_disk_.empty() && awaiting_disk_.front().first <= file_.durable_changes()) {
    const std::function<void()> done = std::move(awaiting_disk_.front().second);
    awaiting_disk_.pop_front();
    done();
  }
}

}  // namespace myriad
