// How much may be said: by each player, and in public by each address and by everyone together.
#pragma once

#include <map>

#include "base/token_bucket.h"
#include "net/address/address_limits.h"
#include "server/config.h"
#include "server/refused.h"
#include "server/relay/shared_rates.h"
#include "server/session/session.h"

namespace myriad {

class ChatLimits {
 public:
  ChatLimits(SharedRates& shared, const Clock& clock, const Limits& limits);
  ChatLimits(const ChatLimits&) = delete;
  ChatLimits& operator=(const ChatLimits&) = delete;

  // Counts one line, unless it is refused.
  MaybeRefused take(const Session& speaker, bool is_public);
  // Forgets players who have been quiet.
  void sweep();

 private:
  TokenBucket& bucket_of(Player player);
  void count(const RateCharge& line);

  SharedRates& shared_;
  const Clock& clock_;
  uint32_t chats_per_minute_;
  uint32_t public_chats_per_second_;
  // By account, so that more connections bring no more voice.
  std::map<Player, TokenBucket> players_;
  net::AddressRates addresses_;
  TokenBucket public_;
};

}  // namespace myriad
