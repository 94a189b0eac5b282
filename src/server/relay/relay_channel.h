// One session's messages between its own gateway and its room's. The cluster's transport keeps their order but may lose
// some, so each end numbers what it sends, and gives up on a gap or a silence.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "base/clock.h"
#include "server/relay/relay_messages.h"

namespace myriad {

// What is waiting to go to each gateway.
using RelayQueues = std::map<GatewayId, std::vector<RelayMessage>>;

class RelayChannel {
 public:
  static constexpr std::chrono::seconds time_between_pings{1};
  static constexpr std::chrono::seconds longest_silence{5};

  RelayChannel(RelayQueues& queues, const Clock& clock, GatewayId peer, uint64_t number)
      : queues_(queues), clock_(clock), peer_(peer), number_(number), sent_at_(clock.now()), heard_at_(clock.now()) {}

  GatewayId peer() const { return peer_; }
  uint64_t number() const { return number_; }

  void send(RelayMessage message) {
    message.channel = number_;
    message.sequence = sent_++;
    sent_at_ = clock_.now();
    queues_[peer_].push_back(std::move(message));
  }
  // False if one before it was lost.
  bool accept(const RelayMessage& message) {
    heard_at_ = clock_.now();
    return message.sequence == received_++;
  }
  // Call often. False once the other end has been silent for too long.
  bool keep_alive() {
    if (clock_.now() - sent_at_ >= time_between_pings) send({});
    return clock_.now() - heard_at_ < longest_silence;
  }

 private:
  RelayQueues& queues_;
  const Clock& clock_;
  GatewayId peer_;
  uint64_t number_;
  uint64_t sent_ = 0;
  uint64_t received_ = 0;
  Clock::Time sent_at_;
  Clock::Time heard_at_;
};

}  // namespace myriad
