#include "server/accounts/password_guesses.h"

#include <algorithm>

#include "net/address/address.h"
#include "net/address/address_limits.h"

namespace myriad {

PasswordGuesses::Guesser::Guesser(const Account& account, const std::string& address)
    : player(account.player),
      familiar(std::ranges::count(account.addresses, net::network_of(address)) != 0),
      network(familiar ? net::network_of(address) : net::site_of(address)) {}

PasswordGuesses::PasswordGuesses(SharedRates& shared, const Clock& clock, uint32_t per_hour)
    : shared_(shared), clock_(clock), per_hour_(per_hour) {
  for (const RateCharge::Rate rate : {RateCharge::Rate::familiar_guesses, RateCharge::Rate::unfamiliar_guesses})
    shared.set_counter(rate, [this](const RateCharge& guess) { count(guess); });
}

bool PasswordGuesses::allows(const Guesser& guesser) const {
  if (guesser.network.empty()) return true;
  const Clock::Time now = clock_.now();
  const auto own = by_network_.find({guesser.player, guesser.network});
  const bool has_been_wrong = own != by_network_.end() && !own->second.is_full(now);
  if (has_been_wrong && !own->second.has(now)) return false;
  const auto shared = by_account_.find(guesser.player);
  return guesser.familiar || shared == by_account_.end() ||
         shared->second.has(now, has_been_wrong ? 1 + per_hour_ / 2 : 1);
}

void PasswordGuesses::share(const Guesser& guesser, bool refund) {
  if (guesser.network.empty()) return;
  const auto rate = guesser.familiar ? RateCharge::Rate::familiar_guesses : RateCharge::Rate::unfamiliar_guesses;
  shared_.charge({rate, guesser.network, guesser.player, refund});
}

void PasswordGuesses::count(const RateCharge& guess) {
  const auto charge_to = [&](auto& buckets, const auto& key, double per_hour) {
    buckets.try_emplace(key, per_hour / 3600, per_hour).first->second.charge(clock_.now(), guess.refund ? -1 : 1);
  };
  charge_to(by_network_, std::pair(guess.player, guess.address), std::max(1.0, per_hour_ / 10));
  if (guess.rate == RateCharge::Rate::unfamiliar_guesses) charge_to(by_account_, guess.player, per_hour_);
}

void PasswordGuesses::sweep() {
  const auto is_full = [now = clock_.now()](const auto& entry) { return entry.second.is_full(now); };
  std::erase_if(by_account_, is_full);
  std::erase_if(by_network_, is_full);
}

}  // namespace myriad
