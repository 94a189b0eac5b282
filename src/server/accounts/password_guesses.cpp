#include "server/accounts/password_guesses.h"

#include <algorithm>

#include "net/address/address.h"
#include "net/address/address_limits.h"

namespace myriad {

PasswordGuesses::Guesser::Guesser(const Account& account, const std::string& address)
    : player(account.player),
      familiar(std::ranges::count(account.addresses, net::network_of(address)) != 0),
      network(familiar ? net::network_of(address) : net::site_of(address)) {}

bool PasswordGuesses::allows(const Guesser& guesser, Clock::Time now) const {
  if (guesser.network.empty()) return true;
  const auto own = by_network_.find({guesser.player, guesser.network});
  const bool has_been_wrong = own != by_network_.end() && !own->second.is_full(now);
  if (has_been_wrong && !own->second.has(now)) return false;
  const auto shared = by_account_.find(guesser.player);
  return guesser.familiar || shared == by_account_.end() ||
         shared->second.has(now, has_been_wrong ? 1 + per_hour_ / 2 : 1);
}

void PasswordGuesses::count(const Guesser& guesser, Clock::Time now, double guesses) {
  if (guesser.network.empty()) return;
  const auto charge_to = [&](auto& buckets, const auto& key, double per_hour) {
    buckets.try_emplace(key, per_hour / 3600, per_hour).first->second.charge(now, guesses);
  };
  charge_to(by_network_, std::pair(guesser.player, guesser.network), std::max(1.0, per_hour_ / 10));
  if (!guesser.familiar) charge_to(by_account_, guesser.player, per_hour_);
}

void PasswordGuesses::sweep(Clock::Time now) {
  const auto is_full = [now](const auto& entry) { return entry.second.is_full(now); };
  std::erase_if(by_account_, is_full);
  std::erase_if(by_network_, is_full);
}

}  // namespace myriad
