#include "cluster/worker/worker_link.h"

#include <thread>
#include <utility>

#include "cluster/transport/codec.h"

namespace myriad::cluster {
namespace {

struct TopicRoute {
  Topic topic;
  uint64_t Traffic::* counter;
};

TopicRoute route_of(PartitionTopic topic) {
  switch (topic) {
    case PartitionTopic::query:
      return {Topic::query, &Traffic::loan_bytes};
    case PartitionTopic::reply:
      return {Topic::reply, &Traffic::loan_bytes};
    case PartitionTopic::arbitration:
      return {Topic::arbitration, &Traffic::far_message_bytes};
    case PartitionTopic::far_messages:
      return {Topic::far_messages, &Traffic::far_message_bytes};
    case PartitionTopic::crossings:
      return {Topic::crossings, &Traffic::crossing_bytes};
    case PartitionTopic::borders:
      break;
  }
  return {Topic::borders, &Traffic::border_bytes};
}

}  // namespace

void WorkerLink::send(PartitionId to, PartitionTopic topic, Tick tick, std::string bytes) {
  queue_.push_back({to, topic, tick, std::move(bytes)});
}

void WorkerLink::broadcast(PartitionTopic topic, Tick tick, std::string bytes) {
  queue_.push_back({std::nullopt, topic, tick, std::move(bytes)});
}

std::optional<std::string> WorkerLink::receive(PartitionId from, PartitionTopic topic, Tick tick) {
  return connection_.messenger.take(route_of(topic).topic, {epoch_, tick}, from);
}

void WorkerLink::report_damage(const std::string& cause) {
  if (!damage_) damage_ = cause;
}

void WorkerLink::flush() {
  if (damage_) throw CorruptData(*damage_);
  for (const Queued& message : std::exchange(queue_, {})) {
    const auto [topic, counter] = route_of(message.topic);
    traffic.*counter += message.to ? send_now(*message.to, topic, message.tick, message.bytes)
                                   : send_now(Recipients::everyone, topic, message.tick, message.bytes);
    // Everyone waits for it, and a NATS on this machine would otherwise wait behind this worker's tick.
    if (message.topic == PartitionTopic::arbitration) std::this_thread::yield();
  }
}

void WorkerLink::wait(Clock::Time longest) {
  while_waiting();
  flush();
  connection_.listen(longest);
  if (connection_.is_over(epoch_)) throw EpochOver();
  while_waiting();
  flush();
  check_drain();
}

void WorkerLink::check_drain() {
  if (!context_.asked_to_stop()) return;
  connection_.hello.leaving = true;
  if (!leaving_since_) leaving_since_ = context_.clock.now();
  if (context_.clock.now() - *leaving_since_ > longest_drain_ || connection_.silence() > 2 * context_.timeout)
    throw EpochOver();
}

void WorkerLink::wait_until(const std::function<bool()>& is_done) {
  while (!is_done()) wait(heartbeat_period);
  flush();
}

std::string WorkerLink::await(Topic topic, Tick tick, Member from) {
  for (;; wait(heartbeat_period)) {
    if (auto body = connection_.messenger.take(topic, {epoch_, tick}, from)) return std::move(*body);
  }
}

}  // namespace myriad::cluster
