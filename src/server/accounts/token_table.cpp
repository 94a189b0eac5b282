#include "server/accounts/token_table.h"

#include <algorithm>
#include <utility>

namespace myriad {
namespace {

constexpr int64_t seconds_between_renewals = 3600;
// Each run loses what it has not stored, so this is no longer than the time between sweeps.
constexpr int64_t seconds_between_stored_uptimes = 600;

}  // namespace

const Token* TokenTable::find(const std::string& digest) const {
  const auto found = tokens_.find(digest);
  return found == tokens_.end() ? nullptr : &found->second;
}

std::vector<std::string> TokenTable::digests_of(Player player) const {
  std::vector<std::string> digests;
  for (auto held = by_player_.lower_bound({player, ""}); held != by_player_.end() && held->first == player; ++held)
    digests.push_back(held->second);
  std::ranges::sort(digests, {}, [this](const std::string& digest) {
    const Token& token = tokens_.at(digest);
    return std::pair(token.uptime_when_used, token.expires_at);
  });
  return digests;
}

void TokenTable::put(const Token& token) {
  erase(token.digest);
  tokens_.emplace(token.digest, token);
  by_player_.emplace(token.player, token.digest);
}

void TokenTable::erase(const std::string& digest) {
  if (const auto held = tokens_.extract(digest)) by_player_.erase({held.mapped().player, held.key()});
}

Token TokenTable::used_now(std::string digest, Player player) const {
  return {std::move(digest), player, (clock_.calendar() + life_).count(), uptime()};
}

std::optional<Token> TokenTable::renewal_of(const Token& token) const {
  Token renewed = used_now(token.digest, token.player);
  const auto is_near = [](int64_t stored, int64_t fresh) {
    return stored > fresh - seconds_between_renewals && stored < fresh + seconds_between_renewals;
  };
  if (is_near(token.expires_at, renewed.expires_at) && is_near(token.uptime_when_used, renewed.uptime_when_used))
    return std::nullopt;
  return renewed;
}

bool TokenTable::has_expired(const Token& token) const {
  return token.expires_at <= clock_.calendar().count() && token.uptime_when_used <= uptime() - life_.count();
}

void TokenTable::reach(UptimeReached stored) {
  stored_uptime_ = std::max(stored_uptime_, std::min<int64_t>(stored.seconds, UINT32_MAX));
  uptime_zero_ = std::min(uptime_zero_, clock_.now() - std::chrono::seconds(stored_uptime_));
}

std::optional<UptimeReached> TokenTable::uptime_to_store() const {
  if (uptime() - stored_uptime_ < seconds_between_stored_uptimes) return std::nullopt;
  return UptimeReached{uptime()};
}

int64_t TokenTable::uptime() const {
  return std::chrono::duration_cast<std::chrono::seconds>(clock_.now() - uptime_zero_).count();
}

}  // namespace myriad
