#include "server/chat/chat_limits.h"

#include <fmt/core.h>

namespace myriad {
namespace {

constexpr double chat_burst = 5;
// An address has a tenth of the crowd's rate and an eighth of its burst, so a /48 leaves at least half of both.
constexpr uint32_t address_chat_seconds_a_minute = 6;
constexpr double crowd_burst_seconds = 4;

}  // namespace

ChatLimits::ChatLimits(const Limits& limits)
    : chats_per_minute_(limits.chats_per_minute),
      public_chats_per_second_(limits.public_chats_per_second),
      addresses_(public_chats_per_second_ * address_chat_seconds_a_minute / 60.0,
                 public_chats_per_second_ * crowd_burst_seconds / 8),
      crowd_(public_chats_per_second_, public_chats_per_second_ * crowd_burst_seconds) {}

Objection ChatLimits::take(const Visitor& speaker, bool to_a_crowd, Clock::Time now) {
  TokenBucket& own = players_.try_emplace(speaker.player, chats_per_minute_ / 60.0, chat_burst).first->second;
  if (!own.has(now))
    return objection_for_now(fmt::format("too much chat: the limit is {} lines a minute", chats_per_minute_));
  if (to_a_crowd) {
    if (!addresses_.has(speaker.address, now)) {
      return objection_for_now(fmt::format("too much public chat from your address: the limit is {} lines a minute",
                                           public_chats_per_second_ * address_chat_seconds_a_minute));
    }
    if (!crowd_.take(now)) {
      return objection_for_now(
          fmt::format("too many are talking: the limit is {} lines a second", public_chats_per_second_));
    }
    addresses_.charge(speaker.address, now, 1);
  }
  own.charge(now, 1);
  return {};
}

void ChatLimits::sweep(Clock::Time now) {
  std::erase_if(players_, [now](const auto& entry) { return entry.second.is_full(now); });
}

}  // namespace myriad
