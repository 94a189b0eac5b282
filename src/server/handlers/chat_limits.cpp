#include "server/handlers/chat_limits.h"

#include <fmt/core.h>

namespace myriad {
namespace {

constexpr double chat_burst = 5;
// An address has a tenth of the public rate and an eighth of its burst, so a /48 leaves at least half of both.
constexpr uint32_t address_chat_seconds_a_minute = 6;
constexpr double public_burst_seconds = 4;

}  // namespace

ChatLimits::ChatLimits(SharedRates& shared, const Clock& clock, const Limits& limits)
    : shared_(shared),
      clock_(clock),
      chats_per_minute_(limits.chats_per_minute),
      public_chats_per_second_(limits.public_chats_per_second),
      addresses_(public_chats_per_second_ * address_chat_seconds_a_minute / 60.0,
                 public_chats_per_second_ * public_burst_seconds / 8),
      public_(public_chats_per_second_, public_chats_per_second_ * public_burst_seconds) {
  for (const RateCharge::Rate rate : {RateCharge::Rate::private_chat, RateCharge::Rate::public_chat})
    shared.set_counter(rate, [this](const RateCharge& line) { count(line); });
}

TokenBucket& ChatLimits::bucket_of(Player player) {
  return players_.try_emplace(player, chats_per_minute_ / 60.0, chat_burst).first->second;
}

MaybeRefused ChatLimits::take(const Session& speaker, bool is_public) {
  const Clock::Time now = clock_.now();
  if (!bucket_of(speaker.player).has(now))
    return temporary_refusal(fmt::format("too much chat: the limit is {} lines a minute", chats_per_minute_));
  if (is_public) {
    if (!addresses_.has(speaker.remote.limited_address(), now)) {
      return temporary_refusal(fmt::format("too much public chat from your address: the limit is {} lines a minute",
                                           public_chats_per_second_ * address_chat_seconds_a_minute));
    }
    if (!public_.has(now)) {
      return temporary_refusal(
          fmt::format("too many are talking: the limit is {} lines a second", public_chats_per_second_));
    }
  }
  const auto rate = is_public ? RateCharge::Rate::public_chat : RateCharge::Rate::private_chat;
  shared_.charge({rate, speaker.remote.limited_address(), speaker.player});
  return {};
}

void ChatLimits::count(const RateCharge& line) {
  const Clock::Time now = clock_.now();
  bucket_of(line.player).charge(now, 1);
  if (line.rate != RateCharge::Rate::public_chat) return;
  addresses_.charge(line.address, now, 1);
  public_.charge(now, 1);
}

void ChatLimits::sweep() {
  std::erase_if(players_, [now = clock_.now()](const auto& entry) { return entry.second.is_full(now); });
}

}  // namespace myriad
