#include "net/mailbox.h"

#include <algorithm>
#include <utility>

namespace myriad::net {

Connection new_connection(bool udp) {
  static std::atomic<Connection> count = 0;
  return 2 * ++count + (udp ? 1 : 0);
}

void Mailbox::enrol(Connection connection, std::shared_ptr<Meter> meter) {
  const std::scoped_lock lock(mutex_);
  accounts_[connection].meter = std::move(meter);
}

bool Mailbox::put(Event event) {
  std::unique_lock lock(mutex_);
  size_t& unpolled = accounts_.at(event.connection).unpolled_bytes;
  unpolled += event.data.size() + message_overhead_bytes;
  const bool room = unpolled < most_unpolled_bytes_;
  if (!room) waiting_.resumed.push_back(event.connection);
  if (event.type == Event::Type::closed) ++unpolled_closings_;
  waiting_.events.push_back(std::move(event));
  lock.unlock();
  arrival_.notify_one();
  return room;
}

Mailbox::Delivery Mailbox::take(std::chrono::microseconds longest_wait) {
  std::unique_lock lock(mutex_);
  for (const Connection connection : std::exchange(reported_closed_, {})) accounts_.erase(connection);
  if (longest_wait.count() > 0) {
    // Clamped because the longest durations overflow the clock.
    arrival_.wait_for(lock, std::min<std::chrono::microseconds>(longest_wait, std::chrono::years(1)),
                      [this] { return !waiting_.events.empty(); });
  }
  for (const Event& event : waiting_.events) {
    accounts_.at(event.connection).unpolled_bytes = 0;
    if (event.type == Event::Type::closed) reported_closed_.push_back(event.connection);
  }
  unpolled_closings_ = 0;
  return std::exchange(waiting_, {});
}

void Mailbox::count_queued(const std::vector<Outgoing>& messages) {
  const std::scoped_lock lock(mutex_);
  for (const Outgoing& message : messages) {
    const auto account = accounts_.find(message.connection);
    if (account != accounts_.end()) account->second.meter->queued += message.data.size();
  }
}

Traffic Mailbox::traffic(Connection connection) const {
  const std::scoped_lock lock(mutex_);
  const auto account = accounts_.find(connection);
  if (account == accounts_.end()) return {};
  const Meter& meter = *account->second.meter;
  return {.bytes_written = meter.written, .bytes_read = meter.read, .bytes_queued = meter.queued};
}

size_t Mailbox::unpolled_closings() const {
  const std::scoped_lock lock(mutex_);
  return unpolled_closings_;
}

}  // namespace myriad::net
