// Measures the ticks from the sending of the last accepted command to the tick that applies it.
#pragma once

#include <algorithm>
#include <map>

#include "protocol/session/messages.h"

namespace myriad {

class InputDelay {
 public:
  static constexpr size_t most_timed_requests = 64;

  Tick ticks() const { return ticks_; }

  void on_request(uint64_t id, Tick now) {
    sent_at_[id] = now;
    if (sent_at_.size() > most_timed_requests) sent_at_.erase(sent_at_.begin());
  }
  void on_reply(const protocol::Reply& reply) {
    const auto sent = sent_at_.extract(reply.reply_to);
    if (const auto* accepted = reply.body.as<protocol::Accepted>(); accepted != nullptr && sent)
      ticks_ = accepted->tick - std::min(accepted->tick, sent.mapped());
  }

 private:
  std::map<uint64_t, Tick> sent_at_;  // For the latest requests, by id.
  Tick ticks_ = 0;
};

}  // namespace myriad
