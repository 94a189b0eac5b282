// A worker's messages for one epoch, and its way of waiting for them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cluster/transport/member_connection.h"
#include "sim/partition/partition_transport.h"

namespace myriad::cluster {

// A `Partition` cannot be thrown through, so what it sends is queued, and goes out when this next waits or flushes.
// Waiting throws EpochOver once there is nothing more to wait for.
class WorkerLink : public PartitionTransport {
 public:
  // `longest_drain` is how long it goes on after the process is asked to stop.
  WorkerLink(const RoleContext& context, MemberConnection& connection, Epoch epoch, Clock::Time longest_drain)
      : context_(context), connection_(connection), epoch_(epoch), longest_drain_(longest_drain) {}

  void send(PartitionId to, PartitionTopic topic, Tick tick, std::string bytes) override;
  void broadcast(PartitionTopic topic, Tick tick, std::string bytes) override;
  std::optional<std::string> receive(PartitionId from, PartitionTopic topic, Tick tick) override;
  void report_damage(const std::string& cause) override;

  Member self() const { return connection_.self(); }
  // To a member or to an audience. Returns the size of the body.
  template <class To>
  size_t send_now(To to, Topic topic, Tick tick, std::string_view body) {
    return connection_.messenger.send(to, topic, {epoch_, tick}, body);
  }
  // Throws CorruptData if damage has been reported.
  void flush();
  void wait(Clock::Time longest);
  void wait_until(const std::function<bool()>& is_done);
  std::string await(Topic topic, Tick tick, Member from);

  // Called before and after each wait.
  std::function<void()> while_waiting;
  // Since the last report to the coordinator.
  Traffic traffic;

 private:
  struct Queued {
    std::optional<Member> to;  // Everyone, if there is none.
    PartitionTopic topic = PartitionTopic::borders;
    Tick tick = 0;
    std::string bytes;
  };

  void check_drain();

  const RoleContext& context_;
  MemberConnection& connection_;
  Epoch epoch_;
  Clock::Time longest_drain_;
  std::vector<Queued> queue_;
  std::optional<std::string> damage_;
  std::optional<Clock::Time> leaving_since_;
};

}  // namespace myriad::cluster
