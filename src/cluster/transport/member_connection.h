// How a worker or a gateway keeps in touch: it says that it is there, and learns which epoch is running.
#pragma once

#include <exception>

#include "cluster/role.h"

namespace myriad::cluster {

// There is no going on with this epoch.
class EpochOver : public std::exception {};

class MemberConnection {
 public:
  // Takes a new name.
  MemberConnection(const RoleContext& context, bool is_worker);

  Member self() const { return messenger.self(); }
  Epoch epoch() const { return epoch_; }
  bool is_over(Epoch epoch) const { return epoch != epoch_ || epoch == ended_; }
  // Null until a coordinator has been heard.
  const Game* game() const { return game_; }
  Clock::Time silence() const { return context_.clock.now() - heard_at_; }

  void send_hello();
  // Keeps the messages that arrive. Throws a Refusal if the coordinator runs other rules.
  void listen(Clock::Time longest_wait);

  Messenger messenger;
  Hello hello;
  // Sees each message first, and is true for one that is not to be kept.
  std::function<bool(const ClusterMessage&)> intercept;

 private:
  void hear_heartbeat(const ClusterMessage& message);

  const RoleContext& context_;
  const Game* game_ = nullptr;
  Epoch epoch_ = 0;
  Epoch ended_ = 0;
  Clock::Time heard_at_;
  Clock::Time greeting_due_at_{};
};

}  // namespace myriad::cluster
