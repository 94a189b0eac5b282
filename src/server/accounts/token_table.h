// The tokens that have been issued, and when each expires. The calendar may be wrong, or may have been when a token was
// used, so its life must also have passed in uptime, which the steady clock counts.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/clock.h"
#include "store/accounts/account_store.h"

namespace myriad {

class TokenTable {
 public:
  TokenTable(const Clock& clock, std::chrono::seconds life) : clock_(clock), life_(life), uptime_zero_(clock.now()) {}

  const std::map<std::string, Token>& all() const { return tokens_; }
  const Token* find(const std::string& digest) const;
  // The one that has been unused for longest comes first.
  std::vector<std::string> digests_of(Player player) const;
  void put(const Token& token);
  void erase(const std::string& digest);

  Token used_now(std::string digest, Player player) const;
  // Empty if it was renewed lately, so that reconnecting costs no write.
  std::optional<Token> renewal_of(const Token& token) const;
  bool has_expired(const Token& token) const;

  // As stored by an earlier run, or by another gateway.
  void reach(UptimeReached stored);
  // Empty if it was stored lately.
  std::optional<UptimeReached> uptime_to_store() const;

 private:
  int64_t uptime() const;

  const Clock& clock_;
  std::chrono::seconds life_;
  Clock::Time uptime_zero_;  // When it would have begun, had the server never stopped.
  int64_t stored_uptime_ = 0;
  std::map<std::string, Token> tokens_;
  std::set<std::pair<Player, std::string>> by_player_;
};

}  // namespace myriad
