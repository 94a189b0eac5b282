// Limits the wrong passwords that each account gets, in a way that strangers cannot turn against its owner.
// Each network has a tenth of the account's allowance. Unfamiliar networks also share the whole, and its second half
// is kept for those that have not just been wrong.
#pragma once

#include <map>
#include <string>

#include "base/clock.h"
#include "base/token_bucket.h"
#include "server/relay/shared_rates.h"
#include "store/accounts/account_store.h"

namespace myriad {

class PasswordGuesses {
 public:
  struct Guesser {
    // An empty address is exempt.
    Guesser(const Account& account, const std::string& address);

    Player player;
    bool familiar;  // The account has logged in from there.
    std::string network;
  };

  PasswordGuesses(SharedRates& shared, const Clock& clock, uint32_t per_hour);
  PasswordGuesses(const PasswordGuesses&) = delete;
  PasswordGuesses& operator=(const PasswordGuesses&) = delete;

  bool allows(const Guesser& guesser) const;
  // Before the password is checked, so that those in the queue count.
  void charge(const Guesser& guesser) { share(guesser, false); }
  // It was right.
  void refund(const Guesser& guesser) { share(guesser, true); }
  void sweep();

 private:
  void share(const Guesser& guesser, bool refund);
  void count(const RateCharge& guess);

  SharedRates& shared_;
  const Clock& clock_;
  double per_hour_;
  std::map<Player, TokenBucket> by_account_;
  std::map<std::pair<Player, std::string>, TokenBucket> by_network_;
};

}  // namespace myriad
