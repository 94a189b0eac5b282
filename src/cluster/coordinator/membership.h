// The coordinator's hold on the cluster: its lease, its heartbeat, and who has said hello.
#pragma once

#include <exception>
#include <future>
#include <stdexcept>

#include "cluster/log/durable_log.h"
#include "cluster/role.h"

namespace myriad::cluster {

// Another coordinator has the lease.
class LeaseLost : public std::exception {};
// The world must start again from its checkpoint.
class EpochStalled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};
// It was asked to stop, and cannot wind up.
class ShutdownTimedOut : public std::exception {};

struct Contact {
  Hello hello;
  Epoch epoch = 0;  // The latest that it has heard of.
  Clock::Time heard_at{};
};

class Membership {
 public:
  explicit Membership(const RoleContext& context);

  // Stands by until the lease is free, or nobody has renewed it for one timeout. False if asked to stop first.
  bool take_lease();
  void release_lease();
  // Ends the last one for everyone who hears of it.
  Epoch begin_epoch(const Game& game);
  void end_epoch();
  void trim_lease() { durable_log.drop_before(logs::lease, lease_at_); }

  // Keeps the lease and the heartbeat going, and the messages that arrive. Throws LeaseLost and ShutdownTimedOut.
  void poll(Clock::Time longest_wait);
  // Those that have heard of this epoch, and have its rules.
  const std::map<Member, Contact>& contacts() const { return contacts_; }
  // Rises while any of them gets on with something long.
  uint64_t steps_of(const std::vector<Member>& workers) const;

  Messenger messenger;
  DurableLog durable_log;

 private:
  bool write_lease(LogPosition after, bool released = false);
  void listen(Clock::Time longest_wait);
  void handle_hello(const ClusterMessage& message);

  const RoleContext& context_;
  LogPosition lease_at_ = 0;
  Clock::Time renewal_due_at_{};
  Epoch epoch_ = 0;
  std::optional<Heartbeat> heartbeat_;
  Clock::Time heartbeat_due_at_{};
  std::map<Member, Contact> contacts_;
  Member last_refused_ = 0;
  std::optional<Clock::Time> asked_to_stop_at_;
};

// Runs long work on a thread of its own, and calls `keep_lease` on this one until it is done.
template <class Work>
auto run_in_background(const std::function<void()>& keep_lease, Work work) {
  auto result = std::async(std::launch::async, work);
  while (result.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) keep_lease();
  return result.get();
}

}  // namespace myriad::cluster
