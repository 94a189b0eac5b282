#include "server/handlers/chat_limits.h"

#include <fmt/core.h>

namespace myriad {
namespace {

constexpr double chat_burst = 5;
// An address has a tenth of the public rate and an eighth of its burst, so a /48 leaves at least half of both.
constexpr uint32_t address_chat_seconds_a_minute = 6;
constexpr double public_burst_seconds = 4;

}  // namespace

ChatLimits::ChatLimits(const Limits& limits)
    : chats_per_minute_(limits.chats_per_minute),
      public_chats_per_second_(limits.public_chats_per_second),
      addresses_(public_chats_per_second_ * address_chat_seconds_a_minute / 60.0,
                 public_chats_per_second_ * public_burst_seconds / 8),
      public_(public_chats_per_second_, public_chats_per_second_ * public_burst_seconds) {}

MaybeRefused ChatLimits::take(const Session& speaker, bool is_public, Clock::Time now) {
  TokenBucket& own = players_.try_emplace(speaker.player, chats_per_minute_ / 60.0, chat_burst).first->second;
  if (!own.has(now))
    return temporary_refusal(fmt::format("too much chat: the limit is {} lines a minute", chats_per_minute_));
  if (is_public) {
    if (!addresses_.has(speaker.remote.limited_address(), now)) {
      return temporary_refusal(fmt::format("too much public chat from your address: the limit is {} lines a minute",
                                           public_chats_per_second_ * address_chat_seconds_a_minute));
    }
    if (!public_.take(now)) {
      return temporary_refusal(
          fmt::format("too many are talking: the limit is {} lines a second", public_chats_per_second_));
    }
    addresses_.charge(speaker.remote.limited_address(), now, 1);
  }
  own.charge(now, 1);
  return {};
}

void ChatLimits::sweep(Clock::Time now) {
  std::erase_if(players_, [now](const auto& entry) { return entry.second.is_full(now); });
}

}  // namespace myriad
